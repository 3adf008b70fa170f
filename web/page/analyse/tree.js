import { gameTitle } from '../variant_fields.js';

/** A game with its variations, as the server has read it. A node goes by its place in `nodes`. */
export class Tree {
  /** @param {StudyJson} json */
  constructor(json) {
    this.json = json;
    this.nodes = json.nodes;
    /** The nodes of the main line, less the root. */
    this.main = this.lineAfter(0);
  }

  get title() {
    const { game, players, result, event, date } = this.json;
    return [gameTitle(game), players.replace(/^\?( – \?)*$/, ''), event, date, result !== '*' && result].filter(Boolean).join(' · ');
  }

  /** The title, with how the game begins if its tags do not tell it from others. */
  get name() {
    const { players, event, fen } = this.json;
    if (/[^?–\s]/.test(players) || (event && event !== 'Kingmaker game')) return this.title;
    const moves = this.main.slice(0, 6).map((id) => this.nodes[id].move).join(' ');
    return [this.title, fen, moves].filter(Boolean).join(' · ');
  }

  /** @param {number} id */
  children(id) {
    const { next, alternatives } = this.nodes[id];
    return next === null ? alternatives : [next, ...alternatives];
  }

  /** @param {number} id */
  lineAfter(id) {
    const line = [];
    for (let at = this.nodes[id].next; at !== null; at = this.nodes[at].next) line.push(at);
    return line;
  }

  /**
   * The nodes from the first move to this one.
   * @param {number} id
   */
  pathTo(id) {
    const path = [];
    for (let at = id; at !== 0; at = this.nodes[at].parent ?? 0) path.push(at);
    return path.reverse();
  }

  /**
   * The node of the main line after so many turns.
   * @param {number} turns
   */
  after(turns) {
    return this.main[Math.min(turns, this.main.length) - 1] ?? 0;
  }

  /**
   * The turns that the way to a node shares with the main line.
   * @param {number} id
   */
  forkOf(id) {
    return this.pathTo(id).filter((each, turn) => each === this.main[turn]).length;
  }

  /**
   * @param {number} id
   * @returns {Game}
   */
  gameAt(id) {
    const { game, rules, fen } = this.json;
    const actions = this.pathTo(id).map((each) => this.nodes[each]).map(({ move, set_up }) => ({ move, set_up }));
    return { game, rules, fen, play_on: true, actions };
  }

  /**
   * Undefined where the step leads nowhere.
   * @param {number} id
   * @param {import('../steps.js').Step} step
   */
  stepFrom(id, step) {
    const { parent } = this.nodes[id];
    const siblings = parent === null ? [] : this.children(parent);
    return {
      first: 0, back: parent ?? undefined, on: this.children(id)[0], last: this.lineAfter(id).at(-1),
      up: siblings[siblings.indexOf(id) - 1], down: siblings[siblings.indexOf(id) + 1],
    }[step];
  }
}

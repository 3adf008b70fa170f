import { ask, posted } from '../api.js';
import { HUMAN } from '../players.js';
import { adapt, adaptedLevel, ADAPTIVE } from './levels.js';

/**
 * All that a tab keeps of its games.
 * @typedef {object} Kept
 * @property {Terms} terms
 * @property {number} shift The seat of the first participant.
 * @property {number} played Games before this one.
 * @property {number[]} points From those games, for each participant.
 * @property {Action[]} opening
 * @property {Action[]} actions The opening, and all since.
 * @property {number} turnStarted
 * @property {number} turned How many seats the board has been flipped by.
 * @property {boolean} paused
 * @property {string} [adapted] What the level that follows the person's results is in this game.
 * @property {boolean} [counted] The game has had its first result, and that level has followed it.
 * @property {boolean} [mayGoOn] Its first game has ended, and there has been no rematch.
 * @property {import('../shelf.js').Ticket} [ticket] Of the game on the shelf of unfinished ones.
 */

/** Games among the same participants, who move on one seat after each. */
export class Series {
  /** @param {Kept} kept */
  constructor(kept) {
    this.kept = kept;
  }

  /** @param {Terms} terms */
  static async begin(terms) {
    const shift = terms.byLot ? Math.floor(Math.random() * terms.participants.length) : 0;
    const opening = await openingFor(terms);
    return new Series({
      terms, shift, played: 0, points: terms.participants.map(() => 0), opening, actions: opening,
      turnStarted: Date.now(), turned: 0, paused: false, adapted: adaptedLevel(terms.game),
    });
  }

  /**
   * The next game. An opening is played from every seat before the next is drawn.
   * @param {State} ended
   */
  async rematch(ended) {
    const { terms, shift, played } = this.kept;
    const opening = (played + 1) % this.seats === 0 ? await openingFor(terms) : this.kept.opening;
    return new Series({
      ...this.kept, shift: shift + 1, played: played + 1, opening, actions: opening, turnStarted: Date.now(),
      adapted: adaptedLevel(terms.game), counted: false,
      points: terms.participants.map((_, index) => this.pointsOf((index + shift) % this.seats, ended)),
    });
  }

  get seats() {
    return this.kept.terms.participants.length;
  }

  /** @returns {Game} */
  get game() {
    return posted({ ...this.kept.terms, actions: this.kept.actions });
  }

  /** The seats that people have. */
  get people() {
    return [...Array(this.seats).keys()].filter((seat) => this.at(seat).player === HUMAN);
  }

  get below() {
    return ((this.people[0] ?? 0) + this.kept.turned) % this.seats;
  }

  /** The seconds that the turn has taken. */
  get elapsed() {
    return Math.max(0, Date.now() - this.kept.turnStarted) / 1000;
  }

  /** @param {number} seat */
  at(seat) {
    return this.kept.terms.participants[this.#indexAt(seat)];
  }

  /** @param {Participant} participant */
  levelOf({ level }) {
    return level === ADAPTIVE ? this.kept.adapted ?? '' : level;
  }

  /**
   * Lets the level follow the first result of a game between one person and engines.
   * @param {State} state
   */
  count({ result, winner }) {
    const { kept, kept: { terms }, people } = this;
    const follows = terms.participants.some(({ player, level }) => player !== HUMAN && level === ADAPTIVE);
    if (!follows || people.length !== 1 || result === '*' || kept.counted) return;
    kept.counted = true;
    adapt(terms.game, kept.adapted ?? '', winner === null ? 0 : winner === people[0] ? 1 : -1);
  }

  /**
   * @param {number} seat
   * @param {State} state
   */
  pointsOf(seat, state) {
    const now = state.result === '*' ? 0 : state.winner === null ? 1 / this.seats : Number(state.winner === seat);
    return this.kept.points[this.#indexAt(seat)] + now;
  }

  /**
   * The actions up to a person's last turn, if there was one since the opening.
   * @param {State} state
   */
  undone(state) {
    const { actions, opening } = this.kept;
    const turn = state.history.findLast(({ seat, rolled }) => !rolled && this.people.includes(seat));
    const declared = state.result !== '*' && actions.length - 1 > (state.history.at(-1)?.action ?? -1);
    let length = declared ? actions.length - 1 : turn?.action ?? -1;
    if (length < opening.length) return undefined;
    while (actions[length - 1]?.touch) --length;
    return actions.slice(0, length);
  }

  /** @param {number} seat */
  #indexAt(seat) {
    return (seat + this.seats - (this.kept.shift % this.seats)) % this.seats;
  }
}

/**
 * @param {Terms} terms
 * @returns {Promise<Action[]>}
 */
async function openingFor({ game, rules, fen, randomOpening }) {
  if (!randomOpening || fen) return [];
  /** @type {{actions: string[]}} */
  const { actions } = await ask('opening', { game, rules });
  return actions.map((move) => ({ move }));
}

import { button, element } from '../dom.js';

/**
 * @typedef {object} Hands
 * @property {(move: string, slide: boolean) => unknown} play
 * @property {(text: string) => void} explain
 * @property {(cell: string) => unknown} [touch]
 */

/** @param {string[]} items */
const either = (items) => new Intl.ListFormat('en', { type: 'disjunction' }).format(items);

/** Narrows the legal moves, pick by pick, until one is complete. */
export class MoveEntry {
  /** @type {State | undefined} */
  #state;
  /** @type {string[]} */
  #picked = [];
  #wasSelected = false;
  #board;
  #hands;
  #typed = element('input', {
    'aria-label': 'Type a move', placeholder: 'Type a move', autocomplete: 'off', autocapitalize: 'off',
  });
  #listed = element('div', { class: 'buttons', role: 'group', 'aria-label': 'Legal moves' });

  /**
   * @param {import('./board.js').Board} board
   * @param {Hands} hands
   */
  constructor(board, hands) {
    this.#board = board;
    this.#hands = hands;
    /** A box to type moves in. */
    this.node = element('form', { class: 'typed' }, this.#typed, this.#listed);
    this.node.addEventListener('submit', (event) => {
      event.preventDefault();
      if (!this.#state) return hands.explain('It is not your move.');
      if (this.#typed.value.trim()) hands.play(this.#typed.value, true);
      this.#typed.value = '';
    });
  }

  /**
   * Takes moves in this state from now on, or none.
   * @param {State | undefined} state
   */
  offer(state, keepPicks = false) {
    this.#state = state?.legal.length ? state : undefined;
    if (!keepPicks) this.#picked = [];
    this.#listed.replaceChildren(...this.#offTheBoard().map((move) => (move === 'pass'
      ? button('Pass', () => this.#hands.play(move, false), { class: 'primary' })
      : button(move, () => this.#hands.play(move, false)))));
    this.#listed.hidden = this.#listed.childElementCount === 0;
    this.#board.node.dataset.open = `${this.#state !== undefined}`;
    this.#markCells();
  }

  /** @param {string | undefined} clicked */
  pick(clicked, dropped = false) {
    if (!this.#state) return;
    const cell = this.#landing(clicked);
    const picked = this.#picked;
    if (cell !== undefined && picked.length > 0 && this.#hopTo(cell)) return;
    const ending = this.#candidates(picked).filter(({ picks }) => picks.at(-1) === cell)
      .filter(({ move }, index, all) => move !== all[index - 1]?.move);
    if (cell === undefined) {
      this.#advance([]);
    } else if (picked.length > 0 && this.#candidates([...picked, cell]).length > 0) {
      this.#advance([...picked, cell], dropped);
    } else if (picked.length > 0 && cell !== picked.at(-1) && ending.length === 1) {
      this.#advance(ending[0].picks, dropped);
    } else if (picked.length > 0 && cell !== picked.at(-1) && ending.length > 1) {
      this.#hands.explain(`That could be ${either(ending.map(({ move }) => move))}. Make it one jump at a time.`);
    } else if (!dropped && cell !== picked[0] && this.#candidates([cell]).length > 0) {
      this.#hands.touch?.(cell);
      this.#advance([cell]);
    } else {
      if (cell !== picked.at(-1)) this.#explain(cell, this.#state);
      this.#advance(picked.length > 1 && cell !== picked[0] ? picked : []);
    }
  }

  /** @param {string} cell */
  grab(cell) {
    this.#wasSelected = cell === this.#picked.at(-1);
    const continues = this.#picked.length > 0 && this.#candidates([...this.#picked, cell]).length > 0;
    if (!this.#wasSelected && (continues || this.#candidates([cell]).length === 0)) return false;
    if (!this.#wasSelected) this.pick(cell);
    return true;
  }

  /** @param {{x: number, y: number}} point */
  drag(point) {
    if (this.#picked.length > 0) this.#board.hold(this.#picked, point);
  }

  /**
   * @param {string | undefined} cell
   * @param {boolean} moved
   */
  drop(cell, moved) {
    if (this.#picked.length === 0) return;
    this.#board.hold(this.#picked);
    if (moved && cell !== undefined && cell !== this.#picked.at(-1)) this.pick(cell, true);
    if (moved || !this.#wasSelected) return;
    if (this.#picked.length === 1) this.#advance([]);
    else if (cell !== undefined) this.#hopTo(cell);
  }

  /**
   * Where a chain of hops may stop anywhere, it goes on until its last hole is picked again, or no
   * hop is left. Returns false for a pick that is no part of one.
   * @param {string} cell
   */
  #hopTo(cell) {
    const path = this.#picked;
    const hops = this.#hopsAfter(path);
    if (!this.#state?.drawing?.hops.length || (path.length === 1 && !hops.includes(cell))) return false;
    const [origin] = path;
    const longer = hops.includes(cell) ? [...path, cell] : path.slice(0, path.indexOf(cell) + 1);
    if (longer.length === 1) {
      this.#hands.explain('');
      this.#advance(longer);
    } else if (longer.length > 1 && cell !== path.at(-1) && this.#hopsAfter(longer).length > 0) {
      this.#picked = longer;
      this.#board.hold(longer);
      this.#markCells();
      this.#hands.explain(`Hop on, or pick ${cell} again to end the move there.`);
    } else if (this.#candidates([origin, cell]).length > 0) {
      this.#advance([origin, cell], true);
    }
    return true;
  }

  /** @param {string[]} path */
  #hopsAfter(path) {
    const canMove = this.#candidates([path[0]]).length > 0;
    return (canMove ? this.#state?.drawing?.hops ?? [] : [])
      .filter(([from, over, to]) => from === path.at(-1) && over !== path[0] && !path.includes(to)).map(([, , to]) => to);
  }

  /** The moves that no picks on the board can make, or tell from another. */
  #offTheBoard() {
    const all = this.#candidates([]);
    const ways = all.map(({ picks }) => `${picks}`);
    return all.filter(({ picks }, index) => picks.length === 0 || !picks.every((name) => this.#board.cells.has(name)) ||
      ways.indexOf(ways[index]) !== ways.lastIndexOf(ways[index])).map(({ move }) => move);
  }

  /**
   * Where pieces drop, any cell of a column stands for the one that is next to be filled.
   * @param {string | undefined} cell
   */
  #landing(cell) {
    if (cell === undefined || this.#board.layout.style !== 'drop') return cell;
    const { layout } = this.#board;
    return this.#candidates([]).find(({ picks }) => picks.length === 1 && layout.cell(picks[0]).x === layout.cell(cell).x)?.picks[0] ?? cell;
  }

  /** @param {string[]} picked */
  #candidates(picked) {
    return (this.#state?.legal ?? [])
      .flatMap(({ move, route, routes = [route], picks }) => routes.map((each) => ({ move, route: each, picks: picks ?? each })))
      .filter(({ picks }) => picked.every((cell, index) => picks[index] === cell));
  }

  /** @param {string[]} picked */
  #advance(picked, dropped = false) {
    const complete = picked.length > 0 &&
      this.#candidates(picked).find(({ picks }) => picks.length === picked.length);
    // A piece that was dragged, or is part of the way, goes straight to its place.
    const slide = !dropped && this.#picked.length < 2;
    this.#board.hold(!complete ? picked : slide ? [] : complete.route);
    if (complete) {
      this.offer(undefined);
      this.#hands.play(complete.move, slide);
      return;
    }
    this.#picked = picked;
    this.#markCells();
    const lead = this.#state?.must_capture ? 'The jump goes on, to' : 'Now pick';
    if (picked.length > 1) this.#hands.explain(`${lead} ${either(this.#targets())}.`);
  }

  #targets() {
    if (this.#picked.length > 1 && this.#state?.drawing?.hops.length) return this.#hopsAfter(this.#picked);
    return [...new Set(this.#candidates(this.#picked).map(({ picks }) => picks[this.#picked.length]))];
  }

  #markCells() {
    const touched = this.#state?.touched;
    const origins = this.#candidates(touched ? [touched] : []).map(({ picks }) => picks[0]);
    this.#board.mark('movable', origins);
    this.#board.mark('forced', this.#state?.must_capture || touched ? origins : []);
    this.#board.mark('selected', this.#picked);
    this.#board.mark('target', this.#picked.length > 0 ? this.#targets() : []);
  }

  /**
   * Says why a pick leads nowhere.
   * @param {string} cell
   * @param {State} state
   */
  #explain(cell, state) {
    const own = this.#board.pieces.get(cell)?.seat === state.mover && this.#board.layout.cell(cell).height === 1;
    if (own && state.touched) {
      this.#hands.explain(`Touch-move: you picked up the piece on ${state.touched}, so it has to move.`);
    } else if (state.must_capture) {
      this.#hands.explain(`Capture is compulsory: play ${either(state.legal.map(({ move }) => move))}.`);
    } else if (own && this.#picked.length === 0) {
      this.#hands.explain(`There is no move from ${cell}.`);
    }
  }
}

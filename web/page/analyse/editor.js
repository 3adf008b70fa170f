import { ask, stateOf } from '../api.js';
import { button, element, field, menu } from '../dom.js';
import { reveal } from '../focus.js';
import { causeOf } from '../format.js';
import { VariantFields } from '../variant_fields.js';

/** @typedef {{name: string, apply: (cell: string, piece: Piece | undefined) => Piece | undefined}} Tool */

const MOST_STONES = 255;

/**
 * @param {State} state
 * @returns {Tool[]}
 */
function toolsFor({ seats, drawing, can_set_up: canSetUp }) {
  if (!drawing || !canSetUp) return [];
  if (drawing.style === 'pits') {
    return [1, -1].map((change) => ({
      name: change > 0 ? 'Add a stone' : 'Take a stone',
      apply: (_, piece) => piece && { ...piece, count: Math.min(Math.max(0, piece.count + change), MOST_STONES) },
    }));
  }
  /** @type {Tool[]} */
  const placing = seats.flatMap((name, seat) => drawing.kinds.map((noun, kind) => ({
    name: `${name} ${noun}`,
    apply: (cell, piece) => (piece?.seat === seat && piece.kind === kind ? undefined : { cell, seat, kind, count: 1 }),
  })));
  return [...placing, { name: 'Remove', apply: () => undefined }];
}

/** Sets up a position on the board. The server spells it, and says whether it is one. */
export class Editor {
  node = element('div', { class: 'panel editor', hidden: true });
  #tools = element('fieldset', { class: 'tools' });
  #mover = element('select');
  #fen = element('textarea', { rows: 2, readonly: true });
  #problem = element('p', { class: 'problem', role: 'alert' });
  /** @type {Tool | undefined} */
  #tool;
  /** @type {State | undefined} */
  #state;
  /** Settles once the text shows every change so far. */
  #spelled = Promise.resolve();
  #board;

  /** @param {import('../board/board.js').Board} board */
  constructor(board) {
    this.#board = board;
    this.#mover.addEventListener('change', () => this.#place(board.pieces));
  }

  /**
   * @param {State} state
   * @param {number} below
   * @param {(game?: Game) => Promise<unknown>} done Called with nothing if it is cancelled.
   */
  open(state, below, done) {
    const gameFrom = (fen = '') => ({ ...variant.value, fen, actions: [] });
    const reset = async () => this.#begin(await stateOf(gameFrom()), 0);
    /** @type {VariantFields} */
    const variant = new VariantFields(state, reset);
    const clear = () => this.#place(new Map(this.#board.layout.style === 'pits'
      ? [...this.#board.pieces].map(([name, piece]) => [name, { ...piece, count: 0 }]) : []));
    const finish = () => this.#spelled.then(() => done(gameFrom(this.#fen.value))).catch((error) => this.#complain(error));
    this.node.replaceChildren(element('h2', {}, 'Set up a position'), variant.node, this.#tools,
      element('div', { class: 'buttons' }, button('Starting position', reset), button('Clear', clear)),
      field('To move', this.#mover), field('FEN', this.#fen), this.#problem,
      element('div', { class: 'buttons' }, button('Done', finish, { class: 'primary' }), button('Cancel', () => done())));
    this.node.hidden = false;
    reveal(this.node);
    return this.#begin(state, below);
  }

  /** @param {string | undefined} cell */
  pick(cell) {
    if (cell === undefined || !this.#tool) return;
    const pieces = new Map(this.#board.pieces);
    const piece = this.#tool.apply(cell, pieces.get(cell));
    if (piece) pieces.set(cell, piece);
    else pieces.delete(cell);
    this.#place(pieces);
  }

  /**
   * @param {State} state
   * @param {number} below
   */
  async #begin(state, below) {
    await this.#spelled;
    const tools = toolsFor(state);
    this.#tool = tools[0];
    this.#tools.hidden = this.#mover.disabled = tools.length === 0;
    this.#fen.readOnly = tools.length > 0;
    this.#fen.value = state.saved_fen;
    this.#state = state;
    this.#tools.replaceChildren(element('legend', {}, 'Choose, then click the board'), ...tools.map((tool, index) => {
      const radio = element('input', { type: 'radio', name: 'tool', checked: index === 0 });
      radio.addEventListener('change', () => (this.#tool = tool));
      return element('label', { class: 'check' }, radio, tool.name);
    }));
    menu(state.seats.map((name, seat) => [`${seat}`, name]), `${state.mover}`, this.#mover);
    await this.#board.show({ ...state, last_route: [] }, below, false);
    this.#problem.replaceChildren();
  }

  /** @param {Pieces} pieces */
  #place(pieces) {
    if (!this.#state?.can_set_up) return;
    this.#board.place(pieces);
    this.#problem.replaceChildren();
    const { game, rules } = this.#state;
    const request = { game, rules, pieces: [...pieces.values()], mover: Number(this.#mover.value) };
    this.#spelled = this.#spelled.then(async () => {
      this.#fen.value = (await ask('position', request)).fen;
    }).catch((error) => this.#complain(error));
  }

  /** @param {unknown} error */
  #complain(error) {
    this.#problem.replaceChildren(causeOf(error));
  }
}

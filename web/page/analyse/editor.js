import { stateOf } from '../api.js';
import { DRAUGHTS } from '../board/draughts.js';
import { button, element, field, menu } from '../dom.js';
import { causeOf } from '../format.js';
import { VariantFields } from '../variant_fields.js';

/** @typedef {{name: string, apply: (piece: Piece | undefined) => Piece | undefined}} Tool */

/**
 * @param {State} state
 * @returns {Tool[]}
 */
function toolsFor({ game, seats, grid }) {
  if (grid !== undefined) return [];
  if (game === 'kalah') {
    return [1, -1].map((change) => ({
      name: change > 0 ? 'Add a stone' : 'Take a stone',
      apply: (piece) => piece && { ...piece, stones: Math.max(0, (piece.stones ?? 0) + change) },
    }));
  }
  const kinds = Object.hasOwn(DRAUGHTS, game) ? ['man', 'king'] : ['peg'];
  /** @type {Tool[]} */
  const placing = seats.flatMap((name, seat) => kinds.map((kind) => ({
    name: `${name} ${kind}`,
    apply: (piece) => {
      const king = kind === 'king';
      return piece?.seat === seat && Boolean(piece.king) === king ? undefined : { seat, king };
    },
  })));
  return [...placing, { name: 'Remove', apply: () => undefined }];
}

/** Sets up a position on the board. The server says whether it is one. */
export class Editor {
  node = element('div', { class: 'panel editor', hidden: true });
  #tools = element('fieldset', { class: 'tools' });
  #mover = element('select');
  #fen = element('textarea', { rows: 2, readonly: true });
  #problem = element('p', { class: 'problem', role: 'alert' });
  /** @type {Tool | undefined} */
  #tool;
  /** @type {string[]} */
  #seats = [];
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
    const clear = () => this.#place(new Map([...this.#board.pieces]
      .filter(([, { stones }]) => stones !== undefined).map(([name, { seat }]) => [name, { seat, stones: 0 }])));
    const finish = () => done(gameFrom(this.#fen.value)).catch((error) => this.#problem.replaceChildren(causeOf(error)));
    this.node.replaceChildren(element('h2', {}, 'Set up a position'), variant.node, this.#tools,
      element('div', { class: 'buttons' }, button('Starting position', reset), button('Clear', clear)),
      field('To move', this.#mover), field('FEN', this.#fen), this.#problem,
      element('div', { class: 'buttons' }, button('Done', finish, { class: 'primary' }), button('Cancel', () => done())));
    this.node.hidden = false;
    return this.#begin(state, below);
  }

  /** @param {string | undefined} cell */
  pick(cell) {
    if (cell === undefined || !this.#tool) return;
    const pieces = new Map(this.#board.pieces);
    const piece = this.#tool?.apply(pieces.get(cell));
    if (piece) pieces.set(cell, piece);
    else pieces.delete(cell);
    this.#place(pieces);
  }

  /**
   * @param {State} state
   * @param {number} below
   */
  async #begin(state, below) {
    const tools = toolsFor(state);
    this.#tool = tools[0];
    // The page cannot spell the positions of a game that it has no look for, so they are typed.
    this.#tools.hidden = this.#mover.disabled = tools.length === 0;
    this.#fen.readOnly = tools.length > 0;
    this.#fen.value = state.saved_fen;
    this.#seats = state.seats;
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
    const { write } = this.#board.layout.look;
    if (!write) return;
    this.#board.place(pieces);
    this.#fen.value = write(pieces, Number(this.#mover.value), this.#seats);
    this.#problem.replaceChildren();
  }
}

import { animates, element, pause, shape, styled } from '../dom.js';
import { drawArrow } from './arrows.js';
import { Layout } from './layout.js';
import { sow } from './sowing.js';

const HOP_MILLISECONDS = 170;

/** @type {Record<string, string>} */
const COLOURS = {
  black: '#29272b', white: '#f7f1e3', red: '#cf3030', green: '#1c7f45', blue: '#2459c4', yellow: '#f7d733',
  purple: '#6d35a3', orange: '#f58a1f',
};

/**
 * A seat that is named for a colour has it, and the others take those that are left.
 * @param {string[]} seats
 */
function coloursOf(seats) {
  const named = seats.map((name) => (Object.hasOwn(COLOURS, name.toLowerCase()) ? COLOURS[name.toLowerCase()] : ''));
  const spare = Object.values(COLOURS).filter((colour) => !named.includes(colour));
  return Object.fromEntries(named.map((colour, seat) => [`colour-${seat}`, colour || (spare.shift() ?? '')]));
}

/** @param {State} state */
const piecesOf = (state) => new Map(state.drawing?.pieces.map((piece) => [piece.cell, piece]));

/**
 * @param {Piece} piece
 * @param {string} colour
 */
function pieceNode({ seat, kind, count }, colour) {
  return element('div', { class: `piece seat-${seat}${kind > 0 ? ' king' : ''}`, 'data-colour': colour },
    ...(count > 1 ? [element('b', {}, `${count}`)] : []));
}

/** @param {number} stones */
function pileNode(stones) {
  // A sunflower spiral packs any number of stones evenly.
  const spread = Math.min(0.125, 0.31 / Math.sqrt(stones));
  const pile = Array.from({ length: stones }, (_, index) => styled(element('i'), {
    angle: `${137.5 * index}deg`, out: spread * Math.sqrt(index + 0.4), hue: (67 * index + 190) % 360,
  }));
  return element('div', { class: 'pile' }, ...pile, element('b', {}, `${stones}`));
}

/** Draws a position, with marks and arrows. It takes no input. */
export class Board {
  node = element('div', { class: 'board', role: 'group', 'aria-label': 'Board' });
  layout = new Layout({ label: '', drawing: null }, 0);
  /** @type {Pieces} */
  pieces = new Map();
  /** @type {Map<string, HTMLButtonElement>} */
  cells = new Map();
  /** @type {Map<string, HTMLElement>} */
  #pieceNodes = new Map();
  #layer = element('div', { class: 'pieces', 'aria-hidden': 'true' });
  #overlay = shape('svg', { 'aria-hidden': 'true' });
  #lines = shape('svg', { class: 'lines', 'aria-hidden': 'true' });
  #diagram = element('pre');
  /** @type {string[]} */
  #seats = [];
  /** @type {State | undefined} */
  #state;
  #drawing = 0;

  /**
   * Shows a state, and slides the last move if it is the one step from what was shown.
   * @param {State} state
   * @param {number} below The seat at the bottom.
   */
  async show(state, below, slide = true) {
    const earlier = this.#state;
    this.#state = state;
    const layout = new Layout(state, below);
    const rebuilt = layout.key !== this.layout.key;
    if (rebuilt) this.#build(layout, state);
    const next = earlier?.history.length === state.history.length - 1 &&
      (state.history.length === 1 || state.history.at(-2)?.fen === earlier.fen);
    this.node.dataset.fen = state.fen;
    // A terminal's colours are no use here.
    // eslint-disable-next-line no-control-regex
    this.#diagram.textContent = state.diagram.replace(/\x1b\[[\d;]*m/g, '');
    const sows = layout.style === 'pits';
    this.mark('last', sows ? state.last_route.slice(0, 1) : state.last_route);
    this.mark('sown', []);
    this.mark('won', state.drawing?.marked ?? []);
    this.arrows([]);
    const drawing = ++this.#drawing;
    if (slide && next && !rebuilt && animates() && !document.hidden) {
      const superseded = () => drawing !== this.#drawing;
      await (sows ? sow(this, piecesOf(earlier), state, superseded) : this.#slide(state.last_route, piecesOf(state)));
    }
    if (drawing !== this.#drawing) return;
    this.place(piecesOf(state));
    if (sows) this.mark('sown', state.last_route.slice(1));
  }

  /** @param {Pieces} pieces */
  place(pieces) {
    this.pieces = pieces;
    this.#pieceNodes = new Map([...pieces].map(([name, piece]) => {
      const { x, y, height } = this.layout.cell(name);
      const node = this.layout.style === 'pits' ? pileNode(piece.count) : pieceNode(piece, this.#seats[piece.seat]);
      return [name, styled(node, { x, y, tall: height, side: Math.sign(Math.round(y)) })];
    }));
    this.#layer.replaceChildren(...this.#pieceNodes.values());
    for (const name of this.cells.keys()) this.#label(name);
  }

  /**
   * Gives a mark to exactly these cells.
   * @param {'last' | 'sown' | 'won' | 'movable' | 'forced' | 'selected' | 'target'} kind
   * @param {string[]} names
   */
  mark(kind, names) {
    for (const [name, cell] of this.cells) {
      const marked = names.includes(name);
      if (cell.classList.contains(kind) === marked) continue;
      cell.classList.toggle(kind, marked);
      this.#label(name);
    }
  }

  /** @param {string} name */
  stonesIn(name) {
    return [...this.#pieceNodes.get(name)?.querySelectorAll('i') ?? []];
  }

  /** @param {Arrow[]} arrows */
  arrows(arrows) {
    const drawn = arrows.filter(({ route }) => route.length > 0 && route.every((name) => this.cells.has(name)))
      .map((arrow) => drawArrow(arrow, this.layout));
    this.#overlay.replaceChildren(...drawn);
  }

  /**
   * Shows a move in the making: its piece at `point` or at the route's end, and what it has jumped.
   * @param {string[]} route
   * @param {{x: number, y: number}} [point]
   */
  hold(route, point) {
    const jumped = this.#state?.must_capture ? this.layout.passed(route).flat() : [];
    for (const [name, node] of this.#pieceNodes) {
      const held = name === route[0];
      const { x, y } = held ? point ?? this.layout.cell(route[route.length - 1]) : this.layout.cell(name);
      node.classList.toggle('dragged', held && point !== undefined);
      node.classList.toggle('jumped', jumped.includes(name));
      styled(node, { x, y });
    }
  }

  /** @param {string} name */
  #label(name) {
    const cell = this.cells.get(name);
    const notes = Object.entries({ selected: 'selected', movable: 'can move', target: 'legal target', won: 'wins the game' })
      .filter(([kind]) => cell?.classList.contains(kind)).map(([, note]) => note);
    cell?.setAttribute('aria-label', [this.layout.cell(name).title, this.#describe(this.pieces.get(name)), ...notes].join(', '));
  }

  /** @param {Piece | undefined} piece */
  #describe(piece) {
    if (this.layout.style === 'pits') return `${piece?.count ?? 0} stones`;
    if (!piece) return 'empty';
    const name = `${this.#seats[piece.seat]} ${this.#state?.drawing?.kinds[piece.kind] ?? ''}`.trim();
    return piece.count > 1 ? `${name}, ${piece.count} of them` : name;
  }

  /**
   * @param {Layout} layout
   * @param {State} state
   */
  #build(layout, state) {
    const { width, height } = layout;
    this.layout = layout;
    this.#seats = state.seats;
    this.cells = new Map(layout.cells.map(({ name, x, y, height, home }, index) => {
      const attributes = {
        type: 'button', class: `cell${height > 1 ? ' tall' : ''}${home === null ? '' : ` home seat-${home}`}`,
        'data-cell': name, tabindex: index === 0 ? 0 : -1,
      };
      const cell = element('button', attributes, element('span', {}, layout.labelOf(name)));
      return [name, styled(cell, { x, y, tall: height, side: Math.sign(Math.round(y)) })];
    }));
    this.node.dataset.game = state.game;
    this.node.dataset.look = layout.style;
    styled(this.node.closest('section') ?? this.node, coloursOf(state.seats));
    for (const svg of [this.#lines, this.#overlay]) svg.setAttribute('viewBox', `${-width / 2} ${-height / 2} ${width} ${height}`);
    this.#lines.replaceChildren(...(state.drawing?.lines ?? []).map((ends) =>
      shape('polyline', { points: ends.map((name) => `${layout.cell(name).x},${layout.cell(name).y}`).join(' ') })));
    styled(this.node, { width, height }).replaceChildren(this.#lines, ...this.cells.values(), this.#layer, this.#overlay,
      ...(state.drawing ? [] : [this.#diagram]));
  }

  /**
   * A piece that is gone `after` the move fades as it is passed, or else at the end.
   * @param {string[]} route
   * @param {Pieces} after
   */
  async #slide(route, after) {
    const node = this.#pieceNodes.get(route[0]);
    if (!node || route.length < 2) return;
    const frames = route.map((name) => {
      const [from, to] = [this.layout.cell(route[0]), this.layout.cell(name)];
      return { translate: `${100 * (to.x - from.x)}% ${100 * (to.y - from.y)}%`, zIndex: 3, easing: 'ease-in-out' };
    });
    const duration = HOP_MILLISECONDS * (route.length - 1);
    node.animate(frames, { duration, fill: 'forwards' });
    const passed = this.layout.passed(route);
    for (const [name, taken] of this.#pieceNodes) {
      if (taken === node || after.has(name)) continue;
      const hop = passed.findIndex((names) => names.includes(name));
      const delay = ((hop < 0 ? passed.length - 1 : hop) + 0.5) * HOP_MILLISECONDS;
      taken.animate({ opacity: 0 }, { delay, duration: HOP_MILLISECONDS, fill: 'forwards' });
    }
    await pause(duration);
  }
}

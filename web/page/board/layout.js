/** @type {Drawing} */
const DIAGRAM = { style: 'diagram', width: 4, height: 3, cells: [], lines: [], pieces: [], kinds: [], turns: [], hops: [], marked: [] };

/** Where a board's cells lie once it is turned to put a seat at the bottom. */
export class Layout {
  /**
   * @param {Pick<State, 'label' | 'drawing'>} state
   * @param {number} below
   */
  constructor({ label, drawing }, below) {
    const { style, width, height, cells, turns } = drawing ?? DIAGRAM;
    this.key = `${label} ${below}`;
    this.style = style;
    this.width = width;
    this.height = height;
    const angle = ((turns[below] ?? 0) * Math.PI) / 180;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    /** In reading order. */
    this.cells = cells
      .map((cell) => ({ ...cell, x: cell.x * cos - cell.y * sin, y: cell.x * sin + cell.y * cos }))
      .sort((a, b) => (Math.abs(a.y - b.y) > 0.1 ? a.y - b.y : a.x - b.x));
    this.byName = new Map(this.cells.map((cell) => [cell.name, cell]));
  }

  /** @param {string} name */
  cell(name) {
    return this.byName.get(name) ?? this.cells[0];
  }

  /**
   * Where pieces drop, only the columns have names: their numbers, below the last row.
   * @param {string} name
   */
  labelOf(name) {
    const { x, y } = this.cell(name);
    if (this.style !== 'drop') return name;
    return y > this.height / 2 - 1 ? `${Math.round(x + (this.width + 1) / 2)}` : '';
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  cellAt(x, y) {
    const distance = (/** @type {Cell} */ cell) =>
      Math.max(Math.abs(cell.x - x), Math.abs(cell.y - y) / cell.height);
    const [nearest] = this.cells.toSorted((a, b) => distance(a) - distance(b));
    return nearest && distance(nearest) <= 0.55 ? nearest.name : undefined;
  }

  /**
   * The places that each hop of a route passes over, but for the one that it started from.
   * @param {string[]} route
   */
  passed(route) {
    return route.slice(1).map((name, index) => {
      const [from, to] = [this.cell(route[index]), this.cell(name)];
      const [x, y] = [to.x - from.x, to.y - from.y];
      const steps = Math.round(Math.max(Math.abs(x), Math.abs(y)));
      return Array.from({ length: steps }, (_, step) => this.cellAt(from.x + (x * step) / steps, from.y + (y * step) / steps) ?? '')
        .slice(1).filter((place) => place !== route[0]);
    });
  }

  /**
   * The nearest cell in a direction. Of two diagonal neighbours, down takes the right one and up
   * the left, so that each undoes the other.
   * @param {string} name
   * @param {number[]} direction
   */
  neighbour(name, [across, down]) {
    const from = this.cell(name);
    const cost = (/** @type {Cell} */ cell) => {
      const [x, y] = [cell.x - from.x, cell.y - from.y];
      const ahead = x * across + y * down;
      return ahead < 0.1 ? Infinity : across ? ahead + 3 * Math.abs(y) : 3 * ahead + Math.abs(x - 0.01 * down);
    };
    const nearest = this.cells.reduce((a, b) => (cost(b) < cost(a) ? b : a));
    return cost(nearest) < Infinity ? nearest.name : name;
  }
}

/**
 * What the last move did besides, in words. Empty in most games.
 * @param {State} state
 */
export function effectsText(state) {
  return state.last_effects.map(({ text }) => text).join(' ');
}

// The looks of games that have none made for them: a grid if they declare one, and else their diagram.

/**
 * @param {Grid} grid
 * @returns {Look}
 */
export function gridLook({ rows, columns, cells }) {
  return {
    width: columns,
    height: rows,
    cells: () => cells.map(({ name, row, column }) => ({ name, x: column - (columns - 1) / 2, y: row - (rows - 1) / 2 })),
    turn: () => 0,
    read: (_, state) => new Map((state.grid?.cells ?? []).flatMap(({ name, seat, kind }) =>
      (seat === null ? [] : [[name, { seat, king: kind > 0 }]]))),
    describe: (cell, piece, seats) => `${cell}, ${piece ? seats[piece.seat] : 'empty'}`,
    picks: (route) => route,
  };
}

/** @type {Look} */
export const diagramLook = {
  width: 4,
  height: 3,
  cells: () => [],
  turn: () => 0,
  read: () => new Map(),
  describe: (cell) => cell,
  picks: () => [],
};

/** @type {Record<string, string>} */
const COLOURS = {
  black: '#29272b', white: '#f7f1e3', red: '#cf3030', green: '#1c7f45', blue: '#2459c4', yellow: '#f7d733',
  purple: '#6d35a3', orange: '#f58a1f',
};

/**
 * A seat that is named for a colour has it, and the others take those that are left.
 * @param {string[]} seats
 */
export function coloursOf(seats) {
  const named = seats.map((name) => (Object.hasOwn(COLOURS, name.toLowerCase()) ? COLOURS[name.toLowerCase()] : ''));
  const spare = Object.values(COLOURS).filter((colour) => !named.includes(colour));
  return Object.fromEntries(named.map((colour, seat) => [`colour-${seat}`, colour || (spare.shift() ?? '')]));
}

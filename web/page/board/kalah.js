const SIDES = ['S', 'N'];
/** Each side's pits in the order of sowing, and then its store. */
const HOLES = SIDES.map((side) => [1, 2, 3, 4, 5, 6, ''].map((pit) => side + pit));

/** @type {Look} */
export const kalah = {
  width: 8.5,
  height: 3.6,
  cells: () => HOLES.flatMap((holes, seat) => holes.map((name, index) => {
    const sign = seat === 0 ? 1 : -1;
    return index < 6
      ? { name, x: sign * (index - 2.5), y: sign * 0.6 }
      : { name, x: sign * 3.55, y: 0, height: 2.2, idle: true };
  })),
  turn: (seat) => 180 * seat,

  read(fen) {
    return new Map(fen.split(':').slice(1).flatMap((row, seat) =>
      row.split(',').map((count, index) => [HOLES[seat][index], { seat, stones: Number(count) }])));
  },

  write: (pieces, mover) =>
    [SIDES[mover], ...HOLES.map((holes) => holes.map((name) => pieces.get(name)?.stones ?? 0))].join(':'),

  describe: (cell, piece, seats) =>
    `${seats[SIDES.indexOf(cell[0])]} ${cell[1] ? `pit ${cell[1]}` : 'store'}, ${piece?.stones ?? 0} stones`,
  picks: (route) => route.slice(0, 1),
};

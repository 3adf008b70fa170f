/** @type {Look} */
export const checkers = {
  width: 8,
  height: 8,
  cells: () => Array.from({ length: 32 }, (_, index) => {
    const row = index >> 2;
    return { name: `${index + 1}`, x: 2 * (index % 4) + ((row + 1) % 2) - 3.5, y: row - 3.5 };
  }),
  turn: (seat) => (seat === 0 ? 180 : 0),

  read(fen) {
    return new Map(fen.split(':').slice(1, 3).flatMap((side) =>
      [...side.matchAll(/(K?)(\d+)/g)].map(([, king, square]) =>
        [square, { seat: side[0] === 'B' ? 0 : 1, king: king !== '' }])));
  },

  write(pieces, mover) {
    const side = (/** @type {number} */ seat) => [...pieces]
      .filter(([, piece]) => piece.seat === seat)
      .map(([square, piece]) => (piece.king ? 'K' : '') + square);
    return `${'BW'[mover]}:W${side(1)}:B${side(0)}`;
  },

  describe: (cell, piece, seats) =>
    `Square ${cell}, ${piece ? `${seats[piece.seat]} ${piece.king ? 'king' : 'man'}` : 'empty'}`,
  picks: (route) => route,
};

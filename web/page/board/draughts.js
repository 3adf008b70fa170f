/**
 * The look of a game of the draughts family.
 * @param {{size?: number, first?: 'B' | 'W', lettered?: boolean, mirrored?: boolean}} game
 * @returns {Look}
 */
function lookOf({ size = 8, first = 'W', lettered = false, mirrored = false }) {
  const sides = first === 'W' ? 'WB' : 'BW';
  const middle = (size - 1) / 2;
  return {
    width: size,
    height: size,
    draughts: true,
    // In the order of their numbers, with White at the bottom.
    cells: () => Array.from({ length: (size * size) / 2 }, (_, index) => {
      const row = Math.floor((2 * index) / size);
      const column = ((2 * index) % size) + ((row + (mirrored ? 0 : 1)) % 2);
      return { name: lettered ? `${'abcdefgh'[column]}${size - row}` : `${index + 1}`, x: column - middle, y: row - middle };
    }),
    turn: (seat) => (sides[seat] === 'B' ? 180 : 0),

    read(fen) {
      return new Map(fen.split(':').slice(1, 3).flatMap((side) =>
        [...side.matchAll(/(K?)([a-h]?\d+)/g)].map(([, king, square]) =>
          [square, { seat: sides.indexOf(side[0]), king: king !== '' }])));
    },

    write(pieces, mover) {
      const side = (/** @type {string} */ colour) => [...pieces]
        .filter(([, piece]) => sides[piece.seat] === colour)
        .map(([square, piece]) => (piece.king ? 'K' : '') + square);
      return `${sides[mover]}:W${side('W')}:B${side('B')}`;
    },

    describe: (cell, piece, seats) =>
      `Square ${cell}, ${piece ? `${seats[piece.seat]} ${piece.king ? 'king' : 'man'}` : 'empty'}`,
    picks: (route) => route,
  };
}

/** @type {Record<string, Look>} */
export const DRAUGHTS = {
  checkers: lookOf({ first: 'B' }),
  international: lookOf({ size: 10 }),
  russian: lookOf({ lettered: true }),
  brazilian: lookOf({ lettered: true }),
  pool: lookOf({ first: 'B' }),
  italian: lookOf({ mirrored: true }),
};

/**
 * The game that a FEN of draughts is most likely of.
 * @param {string} fen
 */
export function draughtsGameOf(fen) {
  const squares = fen.split(':').slice(1, 3).map((side) => side.trim().slice(1)).join();
  const count = (/** @type {RegExp} */ pattern) => squares.match(pattern)?.length ?? 0;
  if (2 * count(/[a-h]\d/gi) > count(/\d+/g)) return 'russian';
  // One such number is more likely a slip of the finger.
  const large = (squares.match(/\d+/g) ?? []).map(Number).filter((square) => square > 32 && square <= 50);
  return large.length > 1 || /\b31-50\b/.test(squares) ? 'international' : 'checkers';
}

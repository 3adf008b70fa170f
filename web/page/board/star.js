const ROW_LENGTHS = [1, 2, 3, 4, 13, 12, 11, 10, 9, 10, 11, 12, 13, 4, 3, 2, 1];
const ROW_HEIGHT = Math.sqrt(3) / 2;

/**
 * The point of the star where a seat starts, counted clockwise from the top.
 * @param {number} seat
 * @param {number} seats
 */
const pointOf = (seat, seats) => Math.floor((6 * seat) / seats);

/** @type {Look} */
export const star = {
  width: 15.4,
  height: 15.4,
  cells: (seats) => ROW_LENGTHS.flatMap((length, row) => Array.from({ length }, (_, place) => {
    const x = place - (length - 1) / 2;
    const y = (row - 8) * ROW_HEIGHT;
    const home = Array.from({ length: seats }, (_, seat) => (pointOf(seat, seats) * Math.PI) / 3)
      .findIndex((angle) => x * Math.sin(angle) - y * Math.cos(angle) > 4.5 * ROW_HEIGHT);
    return { name: String.fromCharCode(97 + row) + (place + 1), x, y, home: home < 0 ? undefined : home };
  })),
  turn: (seat, seats) => 180 - 60 * pointOf(seat, seats),

  read(fen) {
    return new Map(fen.split(':').slice(1, -1).flatMap((pegs, seat) =>
      pegs.split(',').map((hole) => [hole, { seat }])));
  },

  write(pieces, mover, seats) {
    const pegs = seats.map((_, seat) => [...pieces.keys()].filter((hole) => pieces.get(hole)?.seat === seat));
    return [seats[mover][0], ...pegs, 0].join(':');
  },

  describe: (cell, piece, seats) => `Hole ${cell}, ${piece ? `${seats[piece.seat]} peg` : 'empty'}`,
  picks: (route) => route.filter((_, index) => index === 0 || index === route.length - 1),

  hops(path, pieces) {
    const at = HOLES.get(path[path.length - 1]) ?? { x: 0, y: 0 };
    const along = (/** @type {number} */ angle, /** @type {number} */ steps) => [...HOLES.values()]
      .find(({ x, y }) => Math.hypot(at.x + steps * Math.cos(angle) - x, at.y + steps * Math.sin(angle) - y) < 0.1)?.name;
    return [0, 1, 2, 3, 4, 5].flatMap((sixth) => {
      const [over, to] = [1, 2].map((steps) => along((sixth * Math.PI) / 3, steps));
      return over && to && over !== path[0] && pieces.has(over) && !pieces.has(to) && !path.includes(to) ? [to] : [];
    });
  },
};

const HOLES = new Map(star.cells(2).map((hole) => [hole.name, hole]));

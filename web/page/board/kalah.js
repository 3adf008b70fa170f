import { counted } from '../format.js';

const SIDES = ['S', 'N'];
/** Each side's pits in the order of sowing, and then its store. */
const HOLES = SIDES.map((side) => [1, 2, 3, 4, 5, 6, ''].map((pit) => side + pit));

/**
 * What follows the sowing of the last move.
 * @param {State} state
 * @returns {Incident[]}
 */
function incidentsOf({ earlier_fen: earlier, fen, last_route: [pit, ...sown], seats, rules }) {
  if (!earlier) return [];
  const stones = new Map([...kalah.read(earlier)].map(([name, piece]) => [name, piece.stones ?? 0]));
  const count = (/** @type {string[]} */ ...holes) => holes.reduce((sum, hole) => sum + (stones.get(hole) ?? 0), 0);
  stones.set(pit, 0);
  for (const hole of sown) stones.set(hole, count(hole) + 1);
  const [seat, last] = [SIDES.indexOf(pit[0]), sown[sown.length - 1]];
  const opposite = SIDES[1 - seat] + (7 - Number(last[1]));
  /** @type {Incident[]} */
  const incidents = [];
  if (last[0] === pit[0] && last[1] && count(last) === 1 && (count(opposite) > 0 || rules.capture === 'empty')) {
    const prey = count(opposite) > 0 ? `it and the ${counted(count(opposite), 'stone')} opposite` : 'it';
    incidents.push({
      from: [last, opposite], to: pit[0], text: `The last stone falls in the empty pit ${last}, so ${seats[seat]} captures ${prey}.`,
    });
    stones.set(last, 0).set(opposite, 0);
  }
  if ([...kalah.read(fen)].some(([name, piece]) => name[1] && piece.stones)) {
    return last === pit[0] ? [{ from: [], to: last, text: `The last stone falls in the store, so ${seats[seat]} has an extra turn.` }] : incidents;
  }
  const left = HOLES.map((holes) => count(...holes.slice(0, -1)));
  const keeper = left[0] > 0 ? 0 : 1;
  const banked = left[keeper] > 0 ? `, and ${seats[keeper]} banks the ${counted(left[keeper], 'stone')} left` : '';
  return [...incidents, {
    from: HOLES[keeper].slice(0, -1), to: SIDES[keeper], text: `${seats[1 - keeper]}’s pits are empty, so the game ends${banked}.`,
  }];
}

/** @satisfies {Look} */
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

  /**
   * @param {string} fen
   * @returns {Pieces}
   */
  read(fen) {
    return new Map(fen.split(':').slice(1).flatMap((row, seat) =>
      row.split(',').map((count, index) => [HOLES[seat][index], { seat, stones: Number(count) }])));
  },

  write: (pieces, mover) =>
    [SIDES[mover], ...HOLES.map((holes) => holes.map((name) => pieces.get(name)?.stones ?? 0))].join(':'),

  describe: (cell, piece, seats) =>
    `${seats[SIDES.indexOf(cell[0])]} ${cell[1] ? `pit ${cell[1]}` : 'store'}, ${piece?.stones ?? 0} stones`,
  picks: (route) => route.slice(0, 1),
  incidents: incidentsOf,
};

/**
 * The parts of a bar of results: each seat's wins, with the draws between two seats and after more.
 * @param {string[]} seats
 * @param {number[]} wins
 * @param {number} draws
 */
export function outcomeParts(seats, wins, draws) {
  const parts = seats.map((name, seat) => ({ name, amount: wins[seat], kind: `seat-${seat}` }));
  parts.splice(seats.length === 2 ? 1 : seats.length, 0, { name: 'Draw', amount: draws, kind: 'drawn' });
  return parts;
}

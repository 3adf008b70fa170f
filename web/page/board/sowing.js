import { pause } from '../dom.js';

const SOWING_MILLISECONDS = 150;
const GATHERING_MILLISECONDS = 550;

/**
 * Shows the last move: drops its stones one by one, and then carries off those that are captured or banked.
 * @param {import('./board.js').Board} board
 * @param {Pieces} pieces As they were before it.
 * @param {State} state
 * @param {() => boolean} superseded
 */
export async function sow(board, pieces, state, superseded) {
  const { layout } = board;
  const route = state.last_route;
  /** @type {(name: string, count: (stones: number) => number) => Pieces} */
  const change = (name, count) => {
    const piece = pieces.get(name);
    return piece ? pieces.set(name, { ...piece, count: count(piece.count) }) : pieces;
  };
  for (const [step, name] of route.entries()) {
    if (superseded()) return;
    board.place(change(name, (stones) => (step === 0 ? 0 : stones + 1)));
    board.mark('sown', route.slice(1, step + 1));
    await pause(SOWING_MILLISECONDS);
  }
  const unit = board.node.clientWidth / layout.width;
  for (const { from, to } of state.last_effects) {
    if (superseded() || from.length === 0) return;
    for (const name of from) {
      const [start, end, stones] = [layout.cell(name), layout.cell(to), board.stonesIn(name)];
      stones.forEach((stone) => stone.animate({ translate: `${unit * (end.x - start.x)}px ${unit * (end.y - start.y)}px` },
        { duration: GATHERING_MILLISECONDS, easing: 'ease-in-out', fill: 'forwards' }));
      change(to, (held) => held + stones.length);
      change(name, () => 0);
    }
    await pause(GATHERING_MILLISECONDS);
    if (!superseded()) board.place(pieces);
  }
}

/** @type {Record<string, number[]>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @typedef {object} Picker
 * @property {(cell: string | undefined) => void} pick A click, a tap or Enter; undefined is Escape.
 * @property {(cell: string) => boolean} [grab] A press, which is a pick unless this starts a drag.
 * @property {(point: {x: number, y: number}) => void} [drag]
 * @property {(cell: string | undefined, moved: boolean) => void} [drop]
 */

/**
 * Turns mouse, touch and keys on a board into calls on whoever is picking at the time.
 * @param {import('./board.js').Board} board
 * @param {() => Picker} picker
 */
export function listen(board, picker) {
  const { node } = board;
  /** @type {{cell: string, moved: boolean} | undefined} */
  let held;

  /** @param {PointerEvent} event */
  const pointOf = ({ clientX, clientY }) => {
    const box = node.getBoundingClientRect();
    const unit = box.width / board.layout.width;
    return { x: (clientX - box.x - box.width / 2) / unit, y: (clientY - box.y - box.height / 2) / unit };
  };
  /** @param {PointerEvent} event */
  const cellOf = (event) => board.layout.cellAt(pointOf(event).x, pointOf(event).y);
  /** @param {Event} event */
  const targetOf = ({ target }) => (target instanceof HTMLElement ? target.dataset.cell : undefined);

  node.addEventListener('pointerdown', (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    const cell = cellOf(event);
    if (cell === undefined || !picker().grab?.(cell)) return picker().pick(cell);
    held = { cell, moved: false };
    node.setPointerCapture(event.pointerId);
  });
  node.addEventListener('pointermove', (event) => {
    if (!held) return;
    held.moved ||= cellOf(event) !== held.cell;
    picker().drag?.(pointOf(event));
  });
  node.addEventListener('pointerup', (event) => {
    if (held) picker().drop?.(cellOf(event), held.moved || cellOf(event) !== held.cell);
    held = undefined;
  });
  node.addEventListener('pointercancel', () => {
    if (held) picker().drop?.(undefined, true);
    held = undefined;
  });
  // Pointers are handled above. This is Enter, Space or a screen reader.
  node.addEventListener('click', (event) => {
    if (event.detail === 0 && targetOf(event)) picker().pick(targetOf(event));
  });
  node.addEventListener('focusin', (event) => {
    for (const [name, cell] of board.cells) cell.tabIndex = name === targetOf(event) ? 0 : -1;
  });
  node.addEventListener('keydown', (event) => {
    const cell = targetOf(event);
    if (event.key === 'Escape') picker().pick(undefined);
    if (!cell || !DIRECTIONS[event.key]) return;
    event.preventDefault();
    board.cells.get(board.layout.neighbour(cell, DIRECTIONS[event.key]))?.focus();
  });
  // A pointer leaves the focus where it is, so that the arrow keys go on stepping through the moves.
  node.addEventListener('mousedown', (event) => event.preventDefault());
}

// Undo and redo. A study's history is kept with it in the browser's small storage, so a step holds
// only the piece of text in which two states differ.

/**
 * @typedef {object} Step
 * @property {number} start The letters that the two states share at the start...
 * @property {number} end ...and at the end.
 * @property {string} middle What the other state has between them.
 * @property {number} at The node that was on the board in the other state.
 * @property {boolean} typed The step is one of typing a comment.
 */
/** @typedef {Pick<import('./study.js').Kept, 'pdn' | 'drafts' | 'changed' | 'at'>} Version */
/** @typedef {Version & {past: Step[], future: Step[]}} Timeline The nearest steps are last. */

/** @param {Version} version */
const textOf = ({ pdn, drafts, changed }) => JSON.stringify({ changed: Boolean(changed), drafts, pdn });

/**
 * The drafts come before the PDN, so that typing changes one short stretch.
 * @param {Version} from
 * @param {Version} to
 * @param {boolean} typed
 * @returns {Step}
 */
function stepBetween(from, to, typed) {
  const [one, other] = [textOf(from), textOf(to)];
  const { start, end } = sharedEnds(one, other);
  return { start, end, middle: other.slice(start, other.length - end), at: to.at, typed };
}

/**
 * @param {Version} from
 * @param {Step} step
 * @returns {Version}
 */
function versionAfter(from, { start, end, middle, at }) {
  const text = textOf(from);
  return { ...JSON.parse(text.slice(0, start) + middle + text.slice(text.length - end)), at };
}

/**
 * How many letters two texts share at their start, and then at their end.
 * @param {string} one
 * @param {string} other
 */
export function sharedEnds(one, other) {
  const most = Math.min(one.length, other.length);
  let [start, end] = [0, 0];
  while (start < most && one[start] === other[start]) ++start;
  while (start + end < most && one.at(-1 - end) === other.at(-1 - end)) ++end;
  return { start, end };
}

/**
 * After a change, which ends any future.
 * @param {Timeline} now
 * @param {Version} version
 * @returns {Timeline}
 */
export function changedTo(now, version, typed = false) {
  return { ...version, past: [...now.past, stepBetween(version, now, typed)], future: [] };
}

/**
 * One step back or on. There has to be one.
 * @param {Timeline} now
 * @param {'past' | 'future'} towards
 * @returns {Timeline}
 */
export function travelled(now, towards) {
  const step = now[towards][now[towards].length - 1];
  const version = versionAfter(now, step);
  const ahead = now[towards].slice(0, -1);
  const behind = [...now[towards === 'past' ? 'future' : 'past'], stepBetween(version, now, step.typed)];
  return towards === 'past' ? { ...version, past: ahead, future: behind } : { ...version, past: behind, future: ahead };
}

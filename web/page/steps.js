import { button, element } from './dom.js';

/** @typedef {'first' | 'back' | 'on' | 'last' | 'up' | 'down'} Step */

/** @type {Record<string, Step>} */
const KEYS = { Home: 'first', ArrowLeft: 'back', ArrowRight: 'on', End: 'last', ArrowUp: 'up', ArrowDown: 'down' };
/** @type {[string, string, Step][]} */
const BUTTONS = [['«', 'First position', 'first'], ['‹', 'Previous move', 'back'], ['›', 'Next move', 'on'], ['»', 'Last position', 'last']];

/**
 * Buttons that step through a game. The arrow keys, Home and End do the same while they are in view.
 * @param {(step: Step) => boolean} take Returns whether the step means anything here.
 * @param {string} [holder] Where Home and End scroll a long page, they step only with the focus in this element.
 */
export function stepButtons(take, holder) {
  const node = element('div', { class: 'steps' },
    ...BUTTONS.map(([sign, name, step]) => button(sign, () => take(step), { 'aria-label': name, title: name })));
  document.addEventListener('keydown', (event) => {
    const typing = event.target instanceof Element && event.target.closest('input, select, textarea, dialog');
    if (typing || event.defaultPrevented || event.altKey || !node.offsetParent || !Object.hasOwn(KEYS, event.key)) return;
    if (holder && ['Home', 'End'].includes(event.key) && !document.activeElement?.closest(holder)) return;
    if (take(KEYS[event.key])) event.preventDefault();
  });
  return node;
}

/**
 * Where a step leads in a game without variations. Undefined for a step to one.
 * @param {Step} step
 * @param {number} shown
 * @param {number} length
 */
export function turnsAfter(step, shown, length) {
  return { first: 0, back: Math.max(0, shown - 1), on: Math.min(length, shown + 1), last: length, up: undefined, down: undefined }[step];
}

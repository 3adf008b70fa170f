import { element } from './dom.js';
import { stepButtons, turnsAfter } from './steps.js';

/**
 * Scrolls a list of moves to the current one, and moves the focus there if it was in the list.
 * @param {HTMLElement} list
 * @param {boolean} focused
 */
export function followCurrent(list, focused) {
  const current = list.querySelector('[aria-current]');
  if (!(current instanceof HTMLElement)) return list.scrollTo(0, 0);
  list.scrollTop = current.offsetTop - list.clientHeight / 2;
  if (focused) current.focus({ preventScroll: true });
}

/** A game's moves, to step through. */
export class MoveList {
  node = element('div', { class: 'moves', role: 'group', 'aria-label': 'Moves' });
  #length = 0;
  #shown = 0;

  /** @param {(turns: number) => unknown} visit Shows the position after that many turns. */
  constructor(visit) {
    this.steps = stepButtons((step) => {
      const wanted = turnsAfter(step, this.#shown, this.#length);
      if (wanted !== undefined && wanted !== this.#shown) visit((this.#shown = wanted));
      return wanted !== undefined;
    });
    this.node.addEventListener('click', ({ target }) => {
      if (target instanceof HTMLElement && target.dataset.turns) visit(Number(target.dataset.turns));
    });
  }

  /**
   * @param {Turn[]} history
   * @param {number} shown
   */
  show(history, shown) {
    this.#length = history.length;
    this.#shown = shown;
    const focused = this.node.contains(document.activeElement);
    /** @type {HTMLElement[]} */
    const rows = [];
    history.forEach((turn, index) => {
      if (index === 0 || turn.seat < history[index - 1].seat) {
        rows.push(element('div', {}, element('span', { class: 'round' }, `${rows.length + 1}`)));
        if (turn.seat > 0) rows[rows.length - 1].append(element('span', { class: 'move' }, '…'));
      }
      const current = index + 1 === shown;
      rows[rows.length - 1].append(element('button', {
        type: 'button', class: 'move', 'data-turns': index + 1,
        'aria-current': current && 'true', tabindex: current ? 0 : -1,
      }, turn.move ?? 'set-up'));
    });
    this.node.replaceChildren(...rows);
    followCurrent(this.node, focused);
  }
}

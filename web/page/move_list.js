import { button, element } from './dom.js';

/** A game's moves, to step through by pointer or by the arrow keys, Home and End. */
export class MoveList {
  #list = element('div', { class: 'moves', role: 'group', 'aria-label': 'Moves' });
  #length = 0;
  #shown = 0;
  #visit;

  /** @param {(turns: number) => unknown} visit Shows the position after that many turns. */
  constructor(visit) {
    this.#visit = visit;
    const steps = [
      ['«', 'First position', 'Home'], ['‹', 'Previous move', 'ArrowLeft'],
      ['›', 'Next move', 'ArrowRight'], ['»', 'Last position', 'End'],
    ].map(([sign, name, key]) => button(sign, () => this.#step(key), { 'aria-label': name, title: name }));
    this.node = element('div', { class: 'move-list' }, this.#list, element('div', { class: 'steps' }, ...steps));
    this.#list.addEventListener('click', ({ target }) => {
      if (target instanceof HTMLElement && target.dataset.turns) this.#visit(Number(target.dataset.turns));
    });
    document.addEventListener('keydown', (event) => {
      const typing = event.target instanceof Element && event.target.closest('input, select, textarea, dialog');
      if (typing || event.defaultPrevented || event.altKey || !this.node.offsetParent) return;
      if (this.#step(event.key)) event.preventDefault();
    });
  }

  /** @param {string} key */
  #step(key) {
    const wanted = { Home: 0, ArrowLeft: this.#shown - 1, ArrowRight: this.#shown + 1, End: this.#length }[key];
    if (wanted === undefined) return false;
    if (wanted >= 0 && wanted <= this.#length && wanted !== this.#shown) this.#visit((this.#shown = wanted));
    return true;
  }

  /**
   * @param {Turn[]} history
   * @param {number} shown
   */
  show(history, shown) {
    this.#length = history.length;
    this.#shown = shown;
    const focused = this.#list.contains(document.activeElement);
    /** @type {HTMLElement[]} */
    const rows = [];
    history.forEach((turn, index) => {
      if (index === 0 || turn.seat < history[index - 1].seat) {
        rows.push(element('div', {}, element('span', { class: 'round' }, `${rows.length + 1}`)));
        if (turn.seat > 0) rows[rows.length - 1].append(element('span', { class: 'move' }, '…'));
      }
      const current = index + 1 === shown;
      rows[rows.length - 1].append(element('button', {
        type: 'button', class: 'move', 'data-turns': index + 1, 'data-mark': turn.mark,
        'aria-current': current && 'true', tabindex: current ? 0 : -1,
      }, (turn.move ?? 'set-up') + turn.mark));
    });
    this.#list.replaceChildren(...rows);
    const current = this.#list.querySelector('[aria-current]');
    if (!(current instanceof HTMLElement)) return this.#list.scrollTo(0, 0);
    this.#list.scrollTop = current.offsetTop - this.#list.clientHeight / 2;
    if (focused) current.focus({ preventScroll: true });
  }
}

import { button, element, field, refill, refillMenu } from '../dom.js';

const FEW = 3;

/** The few moves that decided a game, each with the better one and the reason. */
export class Lessons {
  #side = element('select');
  #book = element('p', { class: 'aside' });
  #list = element('ol', { 'aria-label': 'Moves that decided the game' });
  node = element('div', { class: 'lessons', hidden: true }, field('Mistakes of', this.#side), this.#book, this.#list);
  #redraw = () => {};
  #reader;

  /** @param {{visit: (turns: number) => unknown, retry: (turns: number) => unknown}} reader */
  constructor(reader) {
    this.#reader = reader;
    this.#side.addEventListener('change', () => this.#redraw());
  }

  /**
   * @param {Remark[]} remarks With gaps.
   * @param {string[]} seats
   */
  show(remarks, seats) {
    this.#redraw = () => this.show(remarks, seats);
    refillMenu(this.#side, [['', 'Every side'], ...seats.map((name, seat) => [`${seat}`, name])]);
    const own = remarks.filter(({ seat }) => ['', `${seat}`].includes(this.#side.value));
    const deciding = own.filter(({ mark }) => mark).sort((a, b) => b.cost - a.cost).slice(0, FEW).sort((a, b) => a.turn - b.turn);
    const left = own.find(({ book }) => book.length > 0);
    this.node.hidden = !remarks.some(({ mark, book }) => mark || book.length > 0);
    this.#book.textContent = left ? `${left.label} left the book, which has ${left.book.join(' or ')}.` : '';
    refill(this.#list, deciding, () => deciding.map(({ turn, label, mark, best, reason }) => element('li', {},
      element('div', { class: 'buttons' },
        button(`${label}${mark}`, () => this.#reader.visit(turn + 1), { 'data-mark': mark, 'aria-label': `Show ${label}` }),
        button('Retry', () => this.#reader.retry(turn), { 'aria-label': `Retry ${label}` })),
      element('p', {}, `Better is ${best}. ${reason}`))));
  }
}

import { button, element, field, refillMenu } from '../dom.js';
import { gameRow } from './game_picker.js';

const ROWS_A_PAGE = 20;

/** @typedef {{game: ListedGame, turns: number}} Sighting */

/** The games that have a position, a page at a time. Its filters outlast the position. */
export class Sightings {
  #player = element('input', { type: 'search' });
  #years = element('input', { type: 'search', placeholder: '1950-59' });
  #result = element('select');
  #list = element('ol', { class: 'games', 'aria-label': 'Games with this position' });
  #count = element('small', { role: 'status' });
  #back = button('‹', () => this.#fill(this.#first - ROWS_A_PAGE), { 'aria-label': 'Earlier games' });
  #on = button('›', () => this.#fill(this.#first + ROWS_A_PAGE), { 'aria-label': 'Later games' });
  node = element('div', { class: 'sightings' },
    element('div', { class: 'row' }, field('Player', this.#player), field('Year', this.#years), field('Result', this.#result)),
    element('div', { class: 'row' }, this.#back, this.#count, this.#on), this.#list);
  /** @type {Sighting[]} */
  #all = [];
  #first = 0;
  #visit;

  /** @param {(number: number, turns: number) => unknown} visit */
  constructor(visit) {
    this.#visit = visit;
    this.node.addEventListener('input', () => this.#fill(0));
  }

  /**
   * @param {ListedGame[]} games All of the file.
   * @param {Survey['entries']} entries
   */
  show(games, entries) {
    const results = [...new Set(games.map(({ result }) => result))].sort();
    refillMenu(this.#result, [['', 'Any'], ...results.map((result) => [result])]);
    const same = entries.length === this.#all.length && entries.every(({ number }, index) => number === this.#all[index].game.number);
    this.#all = entries.map(({ number, turns }) => ({ game: games[number - 1], turns }));
    this.node.hidden = entries.length === 0;
    this.#fill(same ? this.#first : 0);
  }

  /** @param {ListedGame} game */
  #passes({ players, date, result }) {
    // The second year may be short for one of the same century.
    const [from = '', to = from] = this.#years.value.match(/\d+/g) ?? [];
    const year = date.match(/\d{4}/)?.[0] ?? '';
    const last = from.slice(0, Math.max(0, from.length - to.length)) + to;
    return year >= from && year.slice(0, last.length) <= last && ['', result].includes(this.#result.value) &&
      this.#player.value.toLowerCase().split(/[\s,]+/).every((word) => players.toLowerCase().includes(word));
  }

  /** @param {number} first */
  #fill(first) {
    const found = this.#all.filter(({ game }) => this.#passes(game));
    const shown = found.slice((this.#first = first), first + ROWS_A_PAGE);
    this.#count.textContent = shown.length === 0 ? 'None fits' : `${first + 1} to ${first + shown.length} of ${found.length.toLocaleString('en')}`;
    [this.#back.disabled, this.#on.disabled] = [first === 0, first + ROWS_A_PAGE >= found.length];
    this.#list.replaceChildren(...shown.map(({ game, turns }) => gameRow(game, () => this.#visit(game.number, turns))));
  }
}

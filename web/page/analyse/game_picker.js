import { button, element, field } from '../dom.js';
import { counted } from '../format.js';

const ROWS_A_PAGE = 100;

/**
 * @param {ListedGame} game
 * @param {() => unknown} choose
 */
export function gameRow({ number, players, event, date, result, fault }, choose) {
  const row = button('', choose);
  row.append(element('b', {}, players || event || 'Unnamed players'), element('span', {}, result),
    element('small', { class: fault && 'problem' }, fault ?? [`Game ${number}`, players && event, date].filter(Boolean).join(' · ')));
  return element('li', {}, row);
}

/**
 * A list to search, which shows the games that have every word, a page at a time.
 * @param {ListedGame[]} games
 * @param {(number: number) => unknown} choose
 */
export function gamePicker(games, choose, current = 1) {
  const texts = games.map((game) => Object.values(game).join(' ').toLowerCase());
  const filter = element('input', { type: 'search', placeholder: 'Player, event, date or number' });
  const count = element('p', { class: 'aside', role: 'status' });
  const list = element('ol', { class: 'games' });
  let [found, first] = [games, 0];
  const [back, on] = [button('Previous page', () => fill(first - ROWS_A_PAGE)), button('Next page', () => fill(first + ROWS_A_PAGE))];
  const fill = (/** @type {number} */ from) => {
    const shown = found.slice((first = from), from + ROWS_A_PAGE);
    const paged = found.length > ROWS_A_PAGE;
    count.textContent = `${found.length.toLocaleString('en')} of ${counted(games.length, 'game')}` +
      (paged ? `; ${first + 1} to ${first + shown.length} are shown` : '');
    back.hidden = on.hidden = !paged;
    [back.disabled, on.disabled] = [first === 0, first + ROWS_A_PAGE >= found.length];
    list.replaceChildren(...shown.map((game) => gameRow(game, () => choose(game.number))));
    list.scrollTop = 0;
  };
  filter.addEventListener('input', () => {
    const words = filter.value.toLowerCase().split(/\s+/);
    const exact = games[Number(filter.value) - 1];
    found = games.filter((game, index) => game !== exact && words.every((word) => texts[index].includes(word)));
    if (exact) found.unshift(exact);
    fill(0);
  });
  fill(current - 1 - ((current - 1) % ROWS_A_PAGE));
  return [field('Find a game', filter), count, list, element('div', { class: 'buttons' }, back, on)];
}

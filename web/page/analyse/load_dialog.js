import { ask } from '../api.js';
import { DRAUGHTS, draughtsGameOf } from '../board/draughts.js';
import { LOOKS } from '../board/layout.js';
import { button, element, field, openDialog } from '../dom.js';
import { causeOf } from '../format.js';
import { notify } from '../notice.js';

const ROWS_SHOWN = 100;

/**
 * The position in `text` if that is all it holds, with the game that its shape suggests.
 * @param {string} text
 * @param {Game} current
 * @returns {GameRecord | undefined}
 */
function positionIn(text, current) {
  const fen = text.trim().replace(/^\[?FEN\s*"(.*)"\]?$/i, '$1');
  const record = { fen, actions: [], tags: {} };
  // Any one word may be a position of a game whose spelling the page does not know.
  if (!Object.hasOwn(LOOKS, current.game) && /^[^\s[{]+$/.test(fen) && !/^[a-z]:[a-z]{0,2}\d+,/i.test(fen)) {
    return { ...record, game: current.game, rules: current.rules };
  }
  if (!/^[a-z]\s*:[^\n[{]*$/i.test(fen)) return undefined;
  if (/^[ry]:[ry]*(\/[ry]*){6}$/i.test(fen)) return { ...record, game: 'connect-four', rules: {} };
  if (/^[sn]/i.test(fen)) {
    const total = (fen.match(/\d+/g) ?? []).reduce((sum, count) => sum + Number(count), 0);
    const stones = `${Math.min(6, Math.max(3, Math.round(total / 12)))}`;
    return { ...record, game: 'kalah', rules: { ...(current.game === 'kalah' ? current.rules : {}), stones } };
  }
  // Chinese checkers has lettered holes, and no list for White.
  const seats = /,\s*[a-jl-q]\d/i.test(fen) && !/:\s*w/i.test(fen) ? fen.split(':').filter((part) => part.includes(',')).length : 0;
  return seats > 1
    ? { ...record, game: 'chinese-checkers', rules: { players: `${seats}` } }
    : { ...record, game: draughtsGameOf(fen, current.game), rules: {} };
}

/**
 * A list to search, which shows the first games that have every word.
 * @param {ListedGame[]} games
 * @param {(number: number) => unknown} choose
 */
function gamePicker(games, choose) {
  const texts = games.map((game) => Object.values(game).join(' ').toLowerCase());
  const filter = element('input', { type: 'search', placeholder: 'Player, event, date or number' });
  const count = element('p', { class: 'aside', role: 'status' });
  const list = element('ol', { class: 'games' });
  const fill = () => {
    const words = filter.value.toLowerCase().split(/\s+/);
    const found = games.filter((_, index) => words.every((word) => texts[index].includes(word)));
    count.textContent = `${found.length.toLocaleString('en')} of ${games.length.toLocaleString('en')} games` +
      (found.length > ROWS_SHOWN ? `; the first ${ROWS_SHOWN} are shown` : '');
    list.replaceChildren(...found.slice(0, ROWS_SHOWN).map(({ number, players, event, date, result }) => {
      const row = button('', () => choose(number));
      row.append(element('b', {}, players || 'Unnamed players'), element('span', {}, result),
        element('small', {}, [`Game ${number}`, event, date].filter(Boolean).join(' · ')));
      return element('li', {}, row);
    }));
  };
  filter.addEventListener('input', fill);
  fill();
  return [field('Find a game', filter), count, list];
}

/**
 * A game without a GameType tag is of the draughts on the board if it can be, and else of checkers.
 * @param {Blob} source
 * @param {number} number
 * @param {string} shown
 * @returns {Promise<GameRecord>}
 */
function readGame(source, number, shown) {
  const route = `pdn/read?number=${number}`;
  if (shown === 'checkers' || !Object.hasOwn(DRAUGHTS, shown)) return ask(route, source);
  return ask(`${route}&game=${shown}`, source).catch((error) => ask(route, source).catch(() => Promise.reject(error)));
}

/**
 * Asks for a position or a game, pasted or from a file.
 * @param {Game} current
 * @param {number} mostBytes
 * @param {(record: GameRecord) => Promise<unknown>} load
 */
export function askToLoad(current, mostBytes, load) {
  const pasted = element('textarea', { rows: 4, spellcheck: 'false' });
  const file = element('input', { type: 'file' });
  const problem = element('p', { class: 'problem', role: 'alert' });
  const choices = element('div', { class: 'stack' });

  /** @param {() => Promise<GameRecord | undefined>} read */
  async function attempt(read) {
    problem.replaceChildren();
    try {
      const record = await read();
      if (record) await load(record).then(() => dialog.close());
      if (record?.warnings?.length) notify(record.warnings.join('. '));
    } catch (error) {
      problem.replaceChildren(causeOf(error));
    }
  }

  /** @param {Blob} source Sent as bytes, since the server knows more encodings than a page does. */
  const open = (source) => attempt(async () => {
    choices.replaceChildren();
    if (source.size > mostBytes) throw new Error(`a file may have ${mostBytes / 2 ** 20} MB`);
    const position = source.size < 1000 && positionIn(await source.text(), current);
    if (position) return position;
    /** @type {{games: ListedGame[]}} */
    const { games } = await ask('pdn/list', source);
    const read = (/** @type {number} */ number) => readGame(source, number, current.game);
    if (games.length === 1) return read(games[0].number);
    choices.replaceChildren(...gamePicker(games, (number) => attempt(() => read(number))));
    choices.querySelector('input')?.focus();
    return undefined;
  });

  file.addEventListener('change', () => file.files?.[0] && open(file.files[0]));
  const dialog = openDialog('Load a position or a game', element('div', { class: 'stack' },
    field('Paste FEN or PDN', pasted), button('Load text', () => open(new Blob([pasted.value])), { class: 'primary' }),
    field('Or open a file', file), problem, choices));
}

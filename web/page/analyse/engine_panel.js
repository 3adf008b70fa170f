import { reports } from '../api.js';
import { element, field, menu, refill, styled } from '../dom.js';
import { causeOf, compact, counted, percent, shareOf } from '../format.js';
import { notify } from '../notice.js';
import { engineName } from '../players.js';
import { outcomeParts } from './outcomes.js';

const SECONDS = 8;
const LINE_PLIES = 10;
const PRIORS_DRAWN = 4;

/**
 * @param {Chances} chances
 * @param {string[]} seats
 */
function chancesBar(chances, seats) {
  const parts = outcomeParts(seats, chances.win, chances.draw);
  return [
    element('div', { class: 'bar', 'aria-hidden': 'true' },
      ...parts.map(({ amount: share, kind }) => styled(element('span', { class: kind }), { share }))),
    element('div', { class: 'legend' }, ...parts.filter(({ kind }) => seats.length === 2 || kind !== 'drawn')
      .map(({ name, amount: share }) => element('span', {}, `${name} `, element('b', {}, percent(share))))),
  ];
}

/**
 * @param {NonNullable<Analysis['tablebase']>} verdict
 * @param {string[]} seats
 */
function tablebaseText({ winner, plies }, seats) {
  if (winner === null) return 'Tablebase: a draw.';
  return `Tablebase: ${seats[winner]} wins. The next capture or move of a man is ${counted(plies, 'ply', 'plies')} away.`;
}

/**
 * @param {Thought} thought
 * @param {string[]} seats
 */
function verdictText({ best_play: chances, verdict, certainty, proven }, seats) {
  if (!chances) return '';
  const result = verdict === 'draw' ? 'a draw' : `a win for ${seats[chances.win.indexOf(Math.max(...chances.win))]}`;
  return proven ? `Best play: ${result}, proven.` : `Best play: ${result}, ${percent(certainty ?? 0)} sure.`;
}

/**
 * @param {Chances} value
 * @param {number} mover
 * @param {boolean} proven
 */
function scoreText(value, mover, proven) {
  if (!proven) return percent(shareOf(value, mover));
  return value.draw > 0 ? 'Draw' : value.win[mover] > 0 ? 'Win' : 'Loss';
}

/** What an engine makes of the position on the board. */
export class EnginePanel {
  engine = element('select');
  #on = element('input', { type: 'checkbox', checked: true });
  #chances = element('div', { class: 'chances', role: 'group', 'aria-label': 'Chances' });
  #lines = element('ol', { class: 'lines', 'aria-label': 'Best lines' });
  #book = element('div', { class: 'book', role: 'group', 'aria-label': 'Book moves' });
  #detail = element('p', { class: 'aside' });
  #search = new AbortController();
  #label = '';
  #board;

  /**
   * @param {import('../board/board.js').Board} board
   * @param {(move: string) => unknown} play
   * @param {() => unknown} changed
   */
  constructor(board, play, changed) {
    this.#board = board;
    this.engine.setAttribute('aria-label', 'Analysing engine');
    const settings = element('div', { class: 'settings' }, field('Engine', this.#on), this.engine);
    settings.addEventListener('change', changed);
    this.node = element('div', { class: 'engine' }, settings, this.#chances, this.#lines, this.#book, this.#detail);
    this.node.addEventListener('click', ({ target }) => {
      const move = target instanceof Element && target.closest('button')?.value;
      if (move) play(move);
    });
  }

  /**
   * @param {string[][]} engines
   * @param {string} usual
   * @param {string} label Of the game.
   */
  offer(engines, usual, label) {
    const chosen = this.engine.value;
    const kept = engines.some(([id]) => id === chosen && id.includes(':'));
    if (!kept && chosen.includes(':') && label === this.#label) notify(`${engineName(chosen)} is no longer available, so ${engineName(usual)} analyses.`);
    menu(engines.filter(([id]) => id !== 'random' && id !== 'greedy'), kept || (label === this.#label && !chosen.includes(':')) ? chosen : usual, this.engine);
    this.#label = label;
  }

  stop() {
    this.#search.abort();
  }

  /**
   * @param {Game} game
   * @param {State} state
   */
  async examine(game, state) {
    this.stop();
    const { signal } = (this.#search = new AbortController());
    this.#board.arrows([]);
    this.#lines.inert = this.#book.inert = true;
    if (!this.#on.checked || state.legal.length === 0) return this.#showOnly('');
    try {
      const question = { ...game, player: this.engine.value, seconds: SECONDS };
      for await (const analysis of reports('analyse', question, signal)) this.#show(analysis, state);
    } catch (error) {
      if (!signal.aborted) this.#showOnly(causeOf(error));
    }
  }

  /** @param {string} text */
  #showOnly(text) {
    this.#chances.replaceChildren();
    this.#showLines([]);
    this.#showBook([]);
    this.#detail.replaceChildren(text);
  }

  /**
   * The buttons are kept, since one that is replaced loses the focus and a click that has begun.
   * @param {{value: string, title: string, parts: (Node | string)[]}[]} rows
   */
  #showLines(rows) {
    const list = this.#lines;
    while (list.children.length > rows.length) list.lastChild?.remove();
    while (list.children.length < rows.length) list.append(element('li', {}, element('button', { type: 'button' })));
    list.querySelectorAll('button').forEach((node, rank) => {
      const { value, title, parts } = rows[rank];
      Object.assign(node, { value, title }).replaceChildren(...parts);
    });
  }

  /** @param {Analysis['book']} moves */
  #showBook(moves) {
    const words = { win: 'wins', draw: 'sound', loss: 'loses' };
    refill(this.#book, moves, () => (moves.length === 0 ? [] : ['Book: ', ...moves.map(({ move, verdict, certainty, plays }) =>
      element('button', { type: 'button', value: move, 'data-verdict': verdict, title: `${percent(certainty)} sure${plays ? '. The book plays it.' : ''}` },
        element(plays ? 'b' : 'span', {}, move), element('small', {}, ` ${words[verdict]}`)))]));
  }

  /**
   * @param {Analysis} analysis
   * @param {State} state
   */
  #show({ lines, book, priors, tablebase, table_pieces: pieces }, { seats, mover, by_chance: byChance }) {
    const [best] = lines;
    this.#chances.replaceChildren(...(best.value ? chancesBar(best.value, seats) : []));
    this.#lines.inert = this.#book.inert = false;
    this.#showBook(book);
    if (byChance) {
      this.#showLines([{ value: best.move, title: 'Roll at random', parts: ['Roll'] }]);
      return this.#detail.replaceChildren(element('strong', { class: 'verdict' }, verdictText(best, seats)));
    }
    this.#showLines(lines.map(({ move, line, value, proven }) => ({
      value: move,
      title: `Play ${move}. The figure is ${seats[mover]}’s expected score.`,
      parts: [element('b', {}, value ? scoreText(value, mover, proven) : ''), line.slice(0, LINE_PLIES).join(' ')],
    })));
    const likeliest = priors.toSorted((a, b) => b.prior - a.prior).slice(0, PRIORS_DRAWN)
      .filter(({ prior }, rank) => rank === 0 || prior >= 0.05);
    this.#detail.replaceChildren(
      element('strong', { class: 'verdict' }, tablebase ? tablebaseText(tablebase, seats) : verdictText(best, seats)),
      element('span', { class: 'key search' },
        best.from_book ? `Book: ${best.move}` : `Search: ${best.move}, depth ${best.depth}, ${compact(best.nodes)} nodes`),
      pieces > 0 ? element('span', {}, `Endgame tables: ${pieces} pieces`) : '',
      likeliest.length === 0 ? '' : element('span', { class: 'key prior' },
        `Network: ${likeliest.map(({ move, prior }) => `${move} ${percent(prior)}`).join(', ')}`));
    this.#board.arrows([
      ...likeliest.map(({ route, prior }) => /** @type {Arrow} */ ({ route, kind: 'prior', weight: prior })),
      { route: best.route, kind: 'search', weight: 1 },
    ]);
  }
}

import { reports } from '../api.js';
import { element, shape } from '../dom.js';
import { percent, shareOf } from '../format.js';

const [WIDTH, HEIGHT, MARGIN] = [400, 84, 7];
const SECONDS_A_MOVE = 0.04;
const MOST_SECONDS = 20;

/** A graph of the first seat's expected score through a game, with its mistakes. */
export class Review {
  /** @type {Remark[]} By turn, with gaps. */
  remarks = [];
  #graph = shape('svg', { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: 'img' });
  node = element('div', { class: 'review', hidden: true }, this.#graph);
  #search = new AbortController();
  #length = 0;

  /** @param {(turns: number) => unknown} visit */
  constructor(visit) {
    this.#graph.addEventListener('click', ({ clientX }) => {
      const box = this.#graph.getBoundingClientRect();
      const along = (((clientX - box.x) / box.width) * WIDTH - MARGIN) / (WIDTH - 2 * MARGIN);
      visit(Math.round(Math.min(1, Math.max(0, along)) * this.#length));
    });
  }

  stop() {
    this.#search.abort();
  }

  /**
   * @param {Game} game
   * @param {string} player
   * @param {() => void} progressed
   */
  async run(game, player, progressed) {
    this.stop();
    const { signal } = (this.#search = new AbortController());
    const seconds = Math.min(MOST_SECONDS, SECONDS_A_MOVE * (game.actions.length + 1));
    this.node.dataset.done = 'false';
    try {
      for await (const remark of reports('review', { ...game, player, seconds }, signal)) {
        this.remarks[remark.turn] = remark;
        progressed();
      }
      this.node.dataset.done = 'true';
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  /**
   * @param {State} end The state at the end of the game.
   * @param {number} shown
   */
  draw({ history, seats }, shown) {
    this.#length = history.length;
    const remarks = this.remarks.filter(Boolean);
    this.node.hidden = history.length < 2;
    const x = (/** @type {number} */ turns) => MARGIN + ((WIDTH - 2 * MARGIN) * turns) / Math.max(1, history.length);
    const y = (/** @type {number} */ share) => MARGIN + (HEIGHT - 2 * MARGIN) * (1 - share);
    const even = y(1 / seats.length);
    const points = remarks.flatMap(({ turn, before, after }, index) => [
      ...(index === 0 ? [[x(turn), y(shareOf(before, 0))]] : []), [x(turn + 1), y(shareOf(after, 0))]]);
    const mistakes = remarks.filter(({ mark }) => mark);
    this.#graph.setAttribute('aria-label', `${seats[0]}’s expected score through the game: ${mistakes.length} mistakes`);
    this.#graph.replaceChildren(
      shape('text', { x: MARGIN, y: 14 }, `${seats[0]} ahead`),
      shape('text', { x: MARGIN, y: HEIGHT - 6 }, seats.length === 2 ? `${seats[1]} ahead` : `${seats[0]} behind`),
      shape('polygon', { points: [[x(0), even], ...points, [points.at(-1)?.[0] ?? 0, even]].join(' ') }),
      shape('line', { x1: 0, x2: WIDTH, y1: even, y2: even }),
      shape('polyline', { points: points.join(' ') }),
      shape('line', { class: 'cursor', x1: x(shown), x2: x(shown), y1: 0, y2: HEIGHT }),
      ...mistakes.map(({ turn, after, mark, best }) =>
        shape('circle', { 'data-mark': mark, cx: x(turn + 1), cy: y(shareOf(after, 0)), r: 2 + 1.5 * mark.length },
          shape('title', {}, `${history[turn]?.move}${mark} (${percent(shareOf(after, 0))}); better is ${best}`))));
  }
}

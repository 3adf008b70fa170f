import { reports } from '../api.js';
import { element, shape } from '../dom.js';
import { percent, shareOf } from '../format.js';

const [WIDTH, HEIGHT, MARGIN] = [280, 76, 7];
const SECONDS_A_MOVE = 0.04;
const MOST_SECONDS = 20;

/** A graph of the first seat's expected score through a game, with its mistakes. */
export class Review {
  /** @type {Remark[]} By turn, with gaps. */
  remarks = [];
  #graph = shape('svg', { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: 'img' });
  node = element('div', { class: 'review', hidden: true }, this.#graph);
  #search = new AbortController();
  /** @type {Action[]} */
  #actions = [];
  /** @type {string[]} The start of the game that was last reviewed, and each of its turns. */
  #steps = [];

  /** @param {(turns: number) => unknown} visit */
  constructor(visit) {
    this.#graph.addEventListener('click', ({ clientX }) => {
      const box = this.#graph.getBoundingClientRect();
      const along = (((clientX - box.x) / box.width) * WIDTH - MARGIN) / (WIDTH - 2 * MARGIN);
      visit(Math.round(Math.min(1, Math.max(0, along)) * this.#actions.length));
    });
  }

  stop() {
    this.#search.abort();
  }

  /**
   * Reviews a line, unless that is done. What it has in common with the last stays meanwhile.
   * @param {Game} game
   * @param {string} player
   * @param {() => void} progressed
   */
  async run(game, player, progressed) {
    const steps = [{ ...game, actions: [], player }, ...game.actions].map((step) => JSON.stringify(step));
    const parted = steps.findIndex((step, index) => step !== this.#steps[index]);
    const same = parted < 0 && steps.length === this.#steps.length;
    if (same && (this.node.dataset.done === 'true' || !this.#search.signal.aborted)) return;
    this.stop();
    [this.#steps, this.#actions] = [steps, game.actions];
    this.remarks = this.remarks.slice(0, Math.max(0, (parted < 0 ? steps.length : parted) - 1));
    const { signal } = (this.#search = new AbortController());
    const seconds = Math.min(MOST_SECONDS, SECONDS_A_MOVE * steps.length);
    this.node.dataset.done = 'false';
    if (game.actions.length < 2) return;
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
   * @param {string[]} seats
   * @param {number} shown
   */
  draw(seats, shown) {
    const remarks = this.remarks.filter(Boolean);
    this.node.hidden = this.#actions.length < 2;
    const x = (/** @type {number} */ turns) => MARGIN + ((WIDTH - 2 * MARGIN) * turns) / Math.max(1, this.#actions.length);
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
          shape('title', {}, `${this.#actions[turn]?.move}${mark} (${percent(shareOf(after, 0))}); better is ${best}`))));
  }
}

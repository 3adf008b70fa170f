import { element, shape, styled } from '../dom.js';
import { clockText, isBound } from '../format.js';

const [HEIGHT, LEFT, MARGIN, TOP, BOTTOM] = [210, 48, 16, 10, 188];
const TIME_STEPS = [1, 2, 5, 10, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400];
const PIXELS_A_TIME = 80;

/**
 * @typedef {object} Measure
 * @property {string} key Of a row. KEY_low and KEY_high are its band, if it has one.
 * @property {string} title
 * @property {(value: number) => string} text
 * @property {number[]} [including] Values that the scale has to reach.
 */
/** @typedef {Record<string, number>} Row It has `seconds`, and `best` if it is to be starred. */
/** @typedef {{name: string, style: number, rows: Row[]}} Curve */
/** @typedef {{name: string, value: number}} Level A line to compare with. */

/**
 * Round values that span a range.
 * @param {number} low
 * @param {number} high
 */
function ticksOver(low, high) {
  const rough = (high - low || Math.abs(high) || 1) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 2.5, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.max(2, Math.ceil(high / step) - first + 1) }, (_, index) => (first + index) * step);
}

/** One measure of several runs against training time. Pointing at it reads out the values there. */
export class Chart {
  #latest = element('span', { class: 'reading' });
  #readout = element('div', { class: 'readout', hidden: true });
  #graph = shape('svg', { role: 'img', height: HEIGHT });
  #cursor = shape('g', { class: 'cursor' });
  /** @type {Curve[]} */
  #curves = [];
  /** @type {Level[]} */
  #levels = [];
  /** @type {number | undefined} In pixels. It holds while the curves grow under it. */
  #pointer;
  #ticks = [0, 1];
  #end = 1;
  #measure;

  /** @param {Measure} measure */
  constructor(measure) {
    this.#measure = measure;
    this.#graph.setAttribute('aria-label', `${measure.title}, by training time`);
    this.node = element('figure', { class: 'chart card', 'data-measure': measure.key, hidden: true },
      element('figcaption', {}, element('b', {}, measure.title), this.#latest),
      element('div', { class: 'plot' }, this.#graph, this.#readout));
    for (const kind of /** @type {const} */ (['pointermove', 'pointerdown'])) {
      this.#graph.addEventListener(kind, ({ clientX }) => this.#read(clientX - this.#graph.getBoundingClientRect().x));
    }
    // A finger leaves as soon as it is lifted, and its readout stays until it touches something else.
    this.#graph.addEventListener('pointerleave', ({ pointerType }) => pointerType === 'touch' || this.#read(undefined));
    document.addEventListener('pointerdown', ({ target }) => target === this.#graph || this.#read(undefined));
    new ResizeObserver(() => this.#draw()).observe(this.#graph);
  }

  /**
   * @param {Curve[]} curves
   * @param {Level[]} levels
   */
  show(curves, levels = []) {
    const { key, text, including = [] } = this.#measure;
    this.#curves = curves.map((curve) => ({ ...curve, rows: curve.rows.filter((row) => typeof row[key] === 'number') }))
      .filter(({ rows }) => rows.length > 0);
    this.#levels = levels;
    this.node.hidden = this.#curves.length === 0;
    const values = [...including, ...this.#curves.flatMap(({ rows }) => rows)
      .flatMap((row) => [row[key], ...[row[`${key}_low`], row[`${key}_high`]].filter(isBound)])];
    if (values.length > 0) this.#ticks = ticksOver(Math.min(...values), Math.max(...values));
    this.#end = Math.max(1, ...curves.map(({ rows }) => rows.at(-1)?.seconds ?? 0));
    this.#latest.replaceChildren(...this.#curves.map(({ name, style, rows }) =>
      element('span', { class: `key run-${style}`, title: name }, text(rows[rows.length - 1][key]))));
    this.#draw();
  }

  get #right() {
    return this.#graph.getBoundingClientRect().width - MARGIN;
  }

  /** @param {number} value */
  #y(value) {
    const ticks = this.#ticks;
    return BOTTOM - ((BOTTOM - TOP) * (value - ticks[0])) / (ticks[ticks.length - 1] - ticks[0]);
  }

  #draw() {
    const { key, text } = this.#measure;
    const [right, end] = [this.#right, this.#end];
    if (right <= LEFT) return;
    const x = (/** @type {number} */ seconds) => LEFT + ((right - LEFT) * seconds) / end;
    /** @type {(rows: Row[], suffix?: string) => string} */
    const points = (rows, suffix = '') => rows.map((row) =>
      `${x(row.seconds)},${Math.min(BOTTOM, Math.max(TOP, this.#y(row[key + suffix])))}`).join(' ');
    const timeStep = TIME_STEPS.find((step) => x(step) - LEFT >= PIXELS_A_TIME / 1.5) ?? end / 3;
    const levels = this.#levels.map(({ name, value }) => ({ name, y: this.#y(value) })).filter(({ y }) => y > TOP + 12 && y < BOTTOM)
      .sort((a, b) => a.y - b.y).filter(({ y }, index, all) => index === 0 || y - all[index - 1].y > 12);
    this.#graph.replaceChildren(
      ...this.#ticks.flatMap((tick) => [
        shape('line', { x1: LEFT, x2: right, y1: this.#y(tick), y2: this.#y(tick) }),
        shape('text', { x: LEFT - 6, y: this.#y(tick) + 4, 'text-anchor': 'end' }, text(tick))]),
      ...Array.from({ length: Math.floor(end / timeStep) + 1 }, (_, index) =>
        shape('text', { x: x(index * timeStep), y: HEIGHT - 5, 'text-anchor': 'middle' }, clockText(index * timeStep))),
      ...levels.flatMap(({ name, y }) => [
        shape('line', { class: 'level', x1: LEFT, x2: right, y1: y, y2: y }), shape('text', { x: LEFT + 4, y: y - 3 }, name)]),
      ...this.#curves.map(({ style, rows }) => {
        const banded = rows.filter((row) => `${key}_low` in row);
        return shape('g', { class: `run-${style}` },
          shape('polygon', { points: `${points(banded, '_high')} ${points(banded.toReversed(), '_low')}` }),
          shape('polyline', { points: points(rows) }),
          ...(banded.length > 0 ? banded : rows.slice(-1))
            .map((row) => shape('circle', { cx: x(row.seconds), cy: this.#y(row[key]), r: banded.length > 40 ? 1 : 2.5 })),
          ...rows.filter(({ best }) => best).map((row) =>
            shape('text', { class: 'best', x: x(row.seconds), y: this.#y(row[key]) + 6, 'text-anchor': 'middle' }, '★')));
      }), this.#cursor);
    this.#read(this.#pointer);
  }

  /**
   * Shows each curve's point nearest to the pointer, if the curve reaches that far.
   * @param {number | undefined} pointer
   */
  #read(pointer) {
    this.#pointer = pointer;
    this.#readout.hidden = pointer === undefined;
    if (pointer === undefined) return this.#cursor.replaceChildren();
    const { key, text } = this.#measure;
    const pixels = (this.#right - LEFT) / this.#end;
    const seconds = Math.min(this.#end, Math.max(0, (pointer - LEFT) / pixels));
    const found = this.#curves.map(({ name, style, rows }) => {
      const row = rows.reduce((a, b) => (Math.abs(b.seconds - seconds) < Math.abs(a.seconds - seconds) ? b : a));
      return { name, style, row, beyond: row === rows.at(-1) && (seconds - row.seconds) * pixels > PIXELS_A_TIME / 4 };
    });
    this.#cursor.replaceChildren(shape('line', { x1: LEFT + seconds * pixels, x2: LEFT + seconds * pixels, y1: TOP, y2: BOTTOM }),
      ...found.filter(({ beyond }) => !beyond).map(({ style, row }) =>
        shape('circle', { class: `run-${style}`, cx: LEFT + row.seconds * pixels, cy: this.#y(row[key]), r: 4 })));
    this.#readout.replaceChildren(...found.flatMap(({ name, style, row, beyond }) => {
      const ends = [row[`${key}_low`], row[`${key}_high`]].map((bound) => (isBound(bound) ? text(bound) : 'any'));
      const band = `${key}_low` in row ? ` (${ends.join(' to ')})` : '';
      return [element('span', { class: `key run-${style}` }, name),
        element('b', {}, beyond ? '–' : text(row[key]) + band), element('small', {}, beyond ? '' : clockText(Math.round(row.seconds)))];
    }));
    styled(this.#readout, { side: pointer > this.#right / 2 ? 0 : 1 });
  }
}

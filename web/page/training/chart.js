import { element, shape } from '../dom.js';
import { clockText } from '../format.js';

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [360, 180, 44, 346, 8, 158];
const TIME_STEPS = [1, 2, 5, 10, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400];

/**
 * @typedef {object} Measure
 * @property {string} key Of a row of metrics. KEY_low and KEY_high are its band, if it has one.
 * @property {string} title
 * @property {(value: number) => string} text
 * @property {number[]} [including] Values that the scale has to reach.
 */
/** @typedef {{name: string, style: number, rows: Record<string, number>[]}} Curve */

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

/**
 * One measure of several runs against training time. Pointing at it reads out the values there.
 * @param {Measure} measure
 * @param {Curve[]} runs
 */
export function chart({ key, title, text, including = [] }, runs) {
  const curves = runs.map((run) => ({ ...run, rows: run.rows.filter((row) => typeof row[key] === 'number') }))
    .filter(({ rows }) => rows.length > 0);
  const values = [...including, ...curves.flatMap(({ rows }) => rows.map((row) => row[key]))];
  const ticks = values.length > 0 ? ticksOver(Math.min(...values), Math.max(...values)) : [0, 1];
  const end = Math.max(1, ...runs.map(({ rows }) => rows.at(-1)?.seconds ?? 0));
  const timeStep = TIME_STEPS.find((step) => step >= end / 5) ?? end / 4;
  const x = (/** @type {number} */ seconds) => LEFT + ((RIGHT - LEFT) * seconds) / end;
  const y = (/** @type {number} */ value) =>
    BOTTOM - ((BOTTOM - TOP) * (value - ticks[0])) / (ticks[ticks.length - 1] - ticks[0]);
  /** @type {(rows: Curve['rows'], suffix?: string) => string} */
  const points = (rows, suffix = '') => rows.map((row) => `${x(row.seconds)},${y(row[key + suffix])}`).join(' ');

  const reading = element('span', { class: 'reading' });
  const readAt = (seconds = Infinity) => reading.replaceChildren(...curves.map(({ name, style, rows }) => {
    const row = rows.findLast((each) => each.seconds <= seconds) ?? rows[0];
    const band = `${key}_low` in row ? ` (${text(row[`${key}_low`])} to ${text(row[`${key}_high`])})` : '';
    return element('span', { class: `key run-${style}`, title: name }, text(row[key]) + band);
  }));
  readAt();

  const graph = shape('svg', { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: 'img', 'aria-label': `${title}, by training time` },
    ...ticks.flatMap((tick) => [
      shape('line', { x1: LEFT, x2: RIGHT, y1: y(tick), y2: y(tick) }),
      shape('text', { x: LEFT - 6, y: y(tick) + 3, 'text-anchor': 'end' }, text(tick))]),
    ...Array.from({ length: Math.floor(end / timeStep) + 1 }, (_, index) =>
      shape('text', { x: x(index * timeStep), y: HEIGHT - 6, 'text-anchor': 'middle' }, clockText(index * timeStep))),
    ...curves.map(({ style, rows }) => {
      const banded = rows.filter((row) => `${key}_low` in row);
      return shape('g', { class: `run-${style}` },
        shape('polygon', { points: `${points(banded, '_high')} ${points(banded.toReversed(), '_low')}` }),
        shape('polyline', { points: points(rows) }),
        ...(banded.length > 0 ? banded : rows.slice(-1))
          .map((row) => shape('circle', { cx: x(row.seconds), cy: y(row[key]), r: banded.length > 40 ? 1 : 2 })));
    }));
  graph.addEventListener('pointermove', ({ offsetX }) =>
    readAt((end * ((offsetX / graph.clientWidth) * WIDTH - LEFT)) / (RIGHT - LEFT)));
  graph.addEventListener('pointerleave', () => readAt());
  return element('figure', { class: 'chart card', 'data-measure': key },
    element('figcaption', {}, element('b', {}, title), reading), graph);
}

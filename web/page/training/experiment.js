import { element, refill } from '../dom.js';
import { clockText, counted, isBound } from '../format.js';
import { Chart } from './chart.js';
import { STYLES } from './choices.js';

/** @param {number} elo */
const signed = (elo) => Math.round(elo).toLocaleString('en', { signDisplay: 'exceptZero' });

/**
 * @param {Arm} arm
 * @param {number} planned
 */
function findingOf({ seeds, elo, elo_low: low, elo_high: high, verdict, failure, stopped_early: dropped }, planned) {
  const rated = `${seeds} of ${counted(planned, 'seed')}${dropped ? ', stopped early' : ''}`;
  if (failure) return `Failed: ${failure}`;
  if (verdict === null) return `The others are compared with this one · ${rated}`;
  if (!isBound(high)) return seeds === 0 ? rated : `${signed(elo)} Elo, from too few seeds for an interval · ${rated}`;
  return `${signed(elo)} Elo (${signed(low)} to ${signed(high)}): ${verdict} · ${rated}`;
}

/** An experiment's arms, each as a band over its seeds. */
export class ExperimentCard {
  #arms = element('ul', { class: 'arms' });
  #left = element('p', { class: 'aside' });
  #chart = new Chart({ key: 'elo', title: 'Elo against the first arm’s finished run', text: signed, including: [0] });

  /** @param {string} name */
  constructor(name) {
    this.node = element('div', { class: 'card experiment' }, element('h2', {}, name), this.#left, this.#arms, this.#chart.node);
  }

  /** @param {Experiment} experiment */
  show({ arms, seeds, seconds_left: left }) {
    this.#left.textContent = left === null ? '' : left > 0 ? `About ${clockText(left)} left` : 'Nearly done';
    refill(this.#arms, [arms, seeds], () => (arms.length === 0 ? [element('li', { class: 'aside' }, 'No run has been rated yet.')]
      : arms.map((arm, index) => element('li', {},
        element('b', { class: `key run-${index % STYLES}` }, arm.name), element('small', {}, findingOf(arm, seeds))))));
    this.#chart.show(arms.map(({ name, curve }, index) => ({ name, style: index % STYLES, rows: curve })));
  }
}

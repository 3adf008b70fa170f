import { element, refill } from '../dom.js';
import { clockText, compact, percent } from '../format.js';

/** @type {Record<string, string>} */
const STATES = { training: 'Training', stopped: 'Stopped early', finished: 'Finished' };

/**
 * @typedef {object} Listed
 * @property {Source} source
 * @property {boolean} drawn
 * @property {number} [style]
 * @property {string} [state]
 * @property {Progress} [progress]
 * @property {string} [problem]
 */

/** @param {Progress} progress */
function summaryOf({ metrics, state, seconds, games, share_done: done, seconds_left: left, probe_depth: depth }) {
  const former = metrics.findLast((row) => 'score' in row)?.score_opponent_steps;
  const opponent = former ? `scored against its step ${former.toLocaleString('en')}` : `baseline depth ${depth}`;
  const ahead = state === 'finished' ? [] : [`${percent(done)} done`, ...(left === null ? [] : [`${clockText(Math.round(left))} left`])];
  return [...ahead, `${clockText(Math.round(seconds))} trained`, `${compact(games)} games`, opponent];
}

/** The runs and experiments, each with its state and a box to tick. */
export class RunList {
  node = element('ul', { class: 'runs' });
  #tick;

  /** @param {(source: Source, drawn: boolean) => unknown} tick */
  constructor(tick) {
    this.#tick = tick;
  }

  /** @param {Listed[]} all */
  show(all) {
    refill(this.node, all.map(({ source: { id, error }, style }) => [id, error, style]), () => all.map((each) => this.#row(each)));
    all.forEach(({ source, state = '', progress, problem }, index) => {
      const [, badge, note, bar] = this.node.children[index].children;
      const facts = [source.label ?? 'experiment', ...(progress ? summaryOf(progress) : [])];
      badge.setAttribute('data-state', state);
      badge.textContent = STATES[state] ?? '';
      note.textContent = source.error ?? problem ?? facts.join(' · ');
      bar.toggleAttribute('hidden', !progress || state === 'finished');
      bar.setAttribute('value', `${progress?.share_done ?? 0}`);
    });
  }

  /** @param {Listed} listed */
  #row({ source, drawn, style }) {
    const box = element('input', { type: 'checkbox', checked: drawn, disabled: Boolean(source.error), 'aria-label': source.name });
    box.addEventListener('change', () => this.#tick(source, box.checked));
    return element('li', { class: style !== undefined && `run-${style}` },
      element('label', { class: 'check' }, box, element('b', { class: style !== undefined && 'key' }, source.name)),
      element('span', { class: 'state' }), element('small'), element('progress', { 'aria-label': `Progress of ${source.name}` }));
  }
}

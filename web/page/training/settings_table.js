import { element, refill } from '../dom.js';
import { counted } from '../format.js';

/** @typedef {{name: string, style: number, settings: Record<string, string>}} Column */

/**
 * @param {Column[]} runs
 * @param {string[]} keys
 */
function tableOf(runs, keys) {
  const cell = (/** @type {string | undefined} */ value) => element('td', {}, value?.replace(/^"(.*)"$/s, '$1') ?? '–');
  const heads = runs.map(({ name, style }) => element('th', { scope: 'col', class: `key run-${style}` }, name));
  return element('table', {}, runs.length > 1 ? element('tr', {}, element('td'), ...heads) : '',
    ...keys.map((key) => element('tr', {}, element('th', { scope: 'row' }, key), ...runs.map(({ settings }) => cell(settings[key])))));
}

/** The settings in which the ticked runs differ, and on request the rest. */
export class SettingsTable {
  #differing = element('div', { class: 'scrolls differing' });
  #summary = element('summary');
  #shared = element('div', { class: 'scrolls' });
  node = element('div', { class: 'card run-settings', hidden: true }, element('h2', {}, 'Settings'), this.#differing,
    element('details', {}, this.#summary, this.#shared));

  /** @param {Column[]} runs */
  show(runs) {
    const keys = [...new Set(runs.flatMap(({ settings }) => Object.keys(settings)))];
    const differing = keys.filter((key) => runs.some(({ settings }) => settings[key] !== runs[0].settings[key]));
    const shared = keys.filter((key) => !differing.includes(key));
    this.node.hidden = runs.length === 0;
    this.#summary.textContent = runs.length > 1 ? `${counted(shared.length, 'setting')} in common` : `All ${shared.length}`;
    refill(this.#differing, runs, () => {
      if (differing.length > 0) return [tableOf(runs, differing)];
      return runs.length > 1 ? [element('p', { class: 'aside' }, 'The ticked runs do not differ in any.')] : [];
    });
    refill(this.#shared, runs, () => [tableOf(runs.slice(0, 1), shared)]);
  }
}

import { recall, remember } from '../memory.js';

export const STYLES = 8;
const TICKED_AT_FIRST = 5;

/** Which runs and experiments are drawn, and in what colour. Both stay as they were first given. */
export class Choices {
  /** @type {Record<string, boolean>} */
  #drawn = recall('training') ?? {};
  /** @type {Record<string, number>} */
  #styles = recall('colours', true) ?? {};
  #seenAny = Object.keys(this.#drawn).length > 0;

  /**
   * What appears is ticked. Of what was there from the start, only the latest are.
   * @param {Source[]} runs
   * @param {Source[]} experiments
   */
  meet(runs, experiments) {
    const latest = runs.toSorted((a, b) => (a.idle_seconds ?? 0) - (b.idle_seconds ?? 0));
    for (const list of [latest, experiments]) {
      list.forEach(({ id }, index) => (this.#drawn[id] ??= this.#seenAny || index < TICKED_AT_FIRST));
    }
    this.#seenAny = true;
    for (const { id } of latest) this.#styles[id] ??= this.#leastUsed(runs);
    remember('training', this.#drawn);
    remember('colours', this.#styles, true);
  }

  /** @param {Source} source */
  isDrawn({ id, error }) {
    return this.#drawn[id] && !error;
  }

  /**
   * @param {Source} source
   * @param {boolean} drawn
   */
  tick({ id }, drawn) {
    this.#drawn[id] = drawn;
  }

  /** @param {Source} run */
  styleOf({ id }) {
    return this.#styles[id];
  }

  /**
   * A colour that is on the charts counts for more than any number that are not.
   * @param {Source[]} runs
   */
  #leastUsed(runs) {
    const uses = Array.from({ length: STYLES }, (_, style) => runs.filter(({ id }) => this.#styles[id] === style)
      .reduce((sum, { id }) => sum + (this.#drawn[id] ? runs.length : 1), 0));
    return uses.indexOf(Math.min(...uses));
  }
}

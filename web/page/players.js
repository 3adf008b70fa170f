// Who can take a seat.
import { askAbout } from './api.js';
import { capitalised, compact } from './format.js';

export const HUMAN = 'human';

/**
 * Every engine that plays a variant, as [id, label], with the runs' checkpoints.
 * @param {Catalog} catalog
 * @param {string} label
 */
export async function enginesFor(catalog, label) {
  const fits = (/** @type {Source} */ source) => source.label === label;
  const builtIn = catalog.built_in.filter((id) => id !== 'shipped' || catalog.shipped.includes(label));
  const runs = await Promise.all(catalog.runs.filter(fits).map(async (run) => {
    /** @type {Progress | undefined} The run may have gone since it was listed. */
    const progress = await askAbout('run', run.id).catch(() => undefined);
    return progress ? [run.id, ...progress.checkpoints.map(({ id }) => id).reverse()] : [];
  }));
  const models = catalog.models.filter(fits).map(({ id }) => id);
  return [...builtIn, ...models, ...runs.flat()].map((id) => [id, engineName(id)]);
}

/** @param {string} id */
export function engineName(id) {
  const [, name, steps] = id.match(/^(?:run|model):(.*?)(?:\/step-(\d+))?$/s) ?? [];
  if (name === undefined) return id === 'shipped' ? 'Kingmaker' : capitalised(id);
  return steps ? `${name}, step ${compact(Number(steps))}` : name;
}

/**
 * Who gives hints and analysis by default.
 * @param {Catalog} catalog
 * @param {string} label
 */
export function adviserFor(catalog, label) {
  if (catalog.shipped.includes(label)) return 'shipped';
  return [...catalog.models, ...catalog.runs].find((source) => source.label === label)?.id ?? 'baseline';
}

import { ask, posted } from './api.js';
import { element } from './dom.js';

/**
 * Hands the browser a game as a PDN file.
 * @param {GameRecord} record
 */
export async function savePdn(record) {
  const pdn = record.pdn ?? (await ask('pdn/write', { ...posted(record), tags: record.tags })).pdn;
  const href = URL.createObjectURL(new Blob([pdn], { type: 'text/plain' }));
  element('a', { href, download: `${record.game}.pdn` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

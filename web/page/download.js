import { ask, posted } from './api.js';
import { element } from './dom.js';

/**
 * @param {GameRecord} record
 * @returns {Promise<string>}
 */
export async function pdnOf(record) {
  return record.pdn ?? (await ask('pdn/write', { ...posted(record), tags: record.tags })).pdn;
}

/**
 * Hands the browser a file.
 * @param {string} name
 * @param {string | Blob} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  element('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

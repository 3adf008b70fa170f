// What survives a reload. Session storage belongs to one tab, so two tabs are two games. What is
// lasting is shared by all tabs, and outlives them.
import { notify } from './notice.js';

const VERSION = 1;

/**
 * @param {string} key
 * @returns {any} Undefined if nothing that this release can read was kept.
 */
export function recall(key, lasting = false) {
  try {
    const kept = JSON.parse((lasting ? localStorage : sessionStorage).getItem(key) ?? '{}');
    return kept.version === VERSION ? kept.value : undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function remember(key, value, lasting = false) {
  try {
    (lasting ? localStorage : sessionStorage).setItem(key, JSON.stringify({ version: VERSION, value }));
  } catch {
    notify('The browser refuses to store this page’s state, so a reload would lose it.');
  }
}

/** @param {string} key A lasting one. */
export function forget(key) {
  localStorage.removeItem(key);
}

/**
 * The lasting keys that begin so.
 * @param {string} prefix
 */
export function keysFrom(prefix) {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  } catch {
    return [];
  }
}

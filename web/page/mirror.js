// A browser keeps a page's storage by its port, and the server takes another when its own is busy.
// So the shelves are kept alike with a copy that the server holds for this browser.
import { ask } from './api.js';
import { pause } from './dom.js';
import { causeOf } from './format.js';
import { forget, keysFrom, recall, remember } from './memory.js';
import { notify } from './notice.js';

const SHELVES = ['study:', 'game:'];
const REST_MILLISECONDS = 250;
const COOKIE_SECONDS = 400 * 86_400;
const GONE = 'gone';

export const token = () => Math.random().toString(36).slice(2);

/** Cookies are the one storage that all ports share. */
function browserName() {
  const name = document.cookie.match(/(?:^|; )kingmaker=([0-9a-f]{32})/)?.[1] ?? crypto.randomUUID().replaceAll('-', '');
  document.cookie = `kingmaker=${name}; max-age=${COOKIE_SECONDS}; samesite=strict`;
  return name;
}

/**
 * @param {string} key
 * @returns {string}
 */
const revisionOf = (key) => recall(key, true)?.revision ?? GONE;

/**
 * Sends what has changed here, and takes what has changed elsewhere.
 * @param {string} browser
 * @returns {Promise<boolean>} Whether there is more to send.
 */
async function exchange(browser) {
  /** @type {Record<string, string>} The revision of each item that both sides last agreed on. */
  const agreed = recall('mirrored', true) ?? {};
  const keys = [...new Set([...Object.keys(agreed), ...SHELVES.flatMap(keysFrom)])];
  const known = Object.fromEntries(keys.map((key) => [key, revisionOf(key)]));
  const changes = keys.filter((key) => known[key] !== agreed[key]).map((key) =>
    ({ key, base: agreed[key] ?? '', revision: known[key], text: known[key] === GONE ? '' : JSON.stringify(recall(key, true)) }));
  /** @type {{items: {key: string, revision: string, text: string}[], missing: string[]}} */
  const { items, missing } = await ask('shelf', { browser, known, changes });
  const now = { ...known };
  let more = missing.length > 0;
  for (const key of missing) delete now[key];
  for (const { key, revision, text } of items.filter(({ key }) => SHELVES.some((shelf) => key.startsWith(shelf)))) {
    const own = recall(key, true);
    // It has changed on both sides, so both versions are kept.
    if (own && own.revision !== agreed[key]) {
      const id = token();
      remember(key.replace(own.id, id), { ...own, id }, true);
      more = true;
    }
    if (text) remember(key, JSON.parse(text), true);
    else forget(key);
    // What the browser has had no room for must not pass for deleted.
    if (revisionOf(key) === revision) now[key] = revision;
    else delete now[key];
  }
  remember('mirrored', now, true);
  return more;
}

class Mirror {
  #browser = '';
  #wanted = false;
  #working = false;

  /** Resolves once the shelves have what was made on other ports. */
  async start() {
    // Only a page of this machine or of a secure address has locks.
    if (!navigator.locks) return;
    this.#browser = browserName();
    if (await this.#exchange()) this.update();
  }

  async update() {
    this.#wanted = true;
    if (this.#working) return;
    this.#working = true;
    while (this.#wanted && this.#browser) {
      this.#wanted = false;
      if (await this.#exchange()) this.#wanted = true;
      await pause(REST_MILLISECONDS);
    }
    this.#working = false;
  }

  /** The tabs take turns, since they share what has been agreed on. */
  #exchange() {
    return navigator.locks.request('mirror', () => exchange(this.#browser)).catch((error) => {
      this.#browser = '';
      notify(`Studies are kept only for this port of the server. ${causeOf(error)}.`);
    });
  }
}

export const mirror = new Mirror();

// Files that are too large for the storage of memory.js.

const STORE = 'files';

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const resultOf = (request) => new Promise((resolve, reject) => {
  request.addEventListener('success', () => resolve(request.result));
  request.addEventListener('error', () => reject(request.error));
});

/** It keeps only the latest few. */
export class FileStore {
  /**
   * @param {string} database
   * @param {number} most
   */
  constructor(database, most) {
    this.database = database;
    this.most = most;
  }

  /**
   * @param {string} key
   * @param {object} value
   */
  async keep(key, value) {
    const files = await this.#open('readwrite');
    await resultOf(files.put({ time: Date.now(), value }, key));
    for (const old of (await resultOf(files.index('time').getAllKeys())).slice(0, -this.most)) files.delete(old);
  }

  /**
   * @param {string} key
   * @returns {Promise<any>}
   */
  async find(key) {
    return (await resultOf((await this.#open('readonly')).get(key)))?.value;
  }

  /** @param {IDBTransactionMode} mode */
  async #open(mode) {
    const request = indexedDB.open(this.database);
    request.addEventListener('upgradeneeded', () => request.result.createObjectStore(STORE).createIndex('time', 'time'));
    return (await resultOf(request)).transaction(STORE, mode).objectStore(STORE);
  }
}

/** The collections that were last opened. */
export const openedFiles = new FileStore('kingmaker', 4);

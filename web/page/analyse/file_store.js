// The latest files that were opened, which are too large for the storage of memory.js.

const MOST_KEPT = 4;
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

/** @param {IDBTransactionMode} mode */
async function store(mode) {
  const request = indexedDB.open('kingmaker');
  request.addEventListener('upgradeneeded', () => request.result.createObjectStore(STORE).createIndex('time', 'time'));
  return (await resultOf(request)).transaction(STORE, mode).objectStore(STORE);
}

/**
 * @param {string} key
 * @param {object} value
 */
export async function keepFile(key, value) {
  const files = await store('readwrite');
  await resultOf(files.put({ time: Date.now(), value }, key));
  for (const old of (await resultOf(files.index('time').getAllKeys())).slice(0, -MOST_KEPT)) files.delete(old);
}

/**
 * @param {string} key
 * @returns {Promise<any>}
 */
export async function keptFile(key) {
  return (await resultOf((await store('readonly')).get(key)))?.value;
}

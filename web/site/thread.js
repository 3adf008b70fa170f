const script = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: 'text/javascript' }));

/** A worker with an engine of its own, which takes its orders in turn. */
export class Thread {
  ended = false;
  #worker = new Worker(script);
  /** @type {Set<string>} */
  #given = new Set();
  /** @type {((word: Word) => void)[]} */
  #listeners = [];

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.#worker.postMessage(module);
    this.#worker.addEventListener('error', ({ message }) => this.#hear({ failure: message }));
    this.#worker.addEventListener('message', ({ data }) => this.#hear(data));
  }

  /**
   * Only the files that it does not have yet are sent.
   * @param {Order} order
   * @param {(word: Word) => void} listener
   */
  give(order, listener) {
    const files = new Map([...order.files].filter(([path]) => !this.#given.has(path)));
    for (const path of files.keys()) this.#given.add(path);
    this.#listeners.push(listener);
    this.#worker.postMessage({ ...order, files });
  }

  /** @param {string} failure What the orders that are left come to. */
  end(failure) {
    this.ended = true;
    this.#worker.terminate();
    for (const listener of this.#listeners.splice(0)) listener({ failure });
  }

  /** @param {Word} word */
  #hear(word) {
    if (word.failure === undefined) (word.end ? this.#listeners.shift() : this.#listeners[0])?.(word);
    else this.end(word.failure);
  }
}

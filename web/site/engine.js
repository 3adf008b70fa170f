// Takes the place of the server. A page that is opened from a disk cannot share memory with a
// worker, so each search has a worker to itself, and is stopped by ending that.
import { FileStore } from '../page/file_store.js';
import { Thread } from './thread.js';

const MOST_TABLES_KEPT = 12;

export class Engine {
  #module;
  #files;
  /** @type {Map<string, Thread>} For the requests that are no searches. */
  #standing = new Map();
  /** @type {Thread[]} */
  #idle;
  /** @type {Set<string>} */
  #wanted = new Set();
  #tables = new FileStore('kingmaker-tables', MOST_TABLES_KEPT);
  #noteSearch = () => {};
  /** @type {Promise<void>} On a phone, building tables before then would hold up the first move. */
  #firstSearch = new Promise((resolve) => (this.#noteSearch = resolve));

  /**
   * @param {WebAssembly.Module} module
   * @param {Files} files
   */
  constructor(module, files) {
    this.#module = module;
    this.#files = files;
    this.#idle = [new Thread(module)];
  }

  /**
   * Answers as the server would. Only a search comes with a signal.
   * @param {string} address
   * @param {RequestInit} options
   */
  async fetch(address, { body, signal } = {}) {
    const order = this.#order(address, new Blob([/** @type {BlobPart} */ (body ?? '')]));
    if (!signal) return this.#send(this.#threadFor(order.route), order);
    signal.throwIfAborted();
    const thread = this.#idle.pop() ?? new Thread(this.#module);
    const stop = () => {
      thread.end('the search was stopped');
      if (this.#idle.length === 0) this.#idle.push(new Thread(this.#module));
    };
    signal.addEventListener('abort', stop);
    return this.#send(thread, order, () => {
      signal.removeEventListener('abort', stop);
      if (!thread.ended) this.#idle.push(thread);
      this.#noteSearch();
    });
  }

  /**
   * @param {string} address
   * @returns {Order}
   */
  #order(address, body = new Blob()) {
    const { pathname, searchParams } = new URL(address, 'file:///api/');
    return { route: pathname.replace(/^(\/api)+\//, ''), query: Object.fromEntries(searchParams), body, files: this.#files };
  }

  /**
   * A large collection takes seconds to read, which a game should not wait for.
   * @param {string} route
   */
  #threadFor(route) {
    const lane = route.startsWith('collection') ? 'collections' : 'rest';
    const known = this.#standing.get(lane);
    const thread = known && !known.ended ? known : new Thread(this.#module);
    this.#standing.set(lane, thread);
    return thread;
  }

  /**
   * @param {Thread} thread
   * @param {Order} order
   * @param {(made: Files) => void} done
   * @returns {Promise<Response>}
   */
  #send(thread, order, done = () => {}) {
    const { readable, writable } = new TransformStream();
    const writer = writable.getWriter();
    const unread = () => {};
    return new Promise((resolve) => thread.give(order, ({ status, piece, want, end, failure }) => {
      if (status) resolve(new Response(readable, { status }));
      if (piece) writer.write(piece).catch(unread);
      if (want) this.#provide(want);
      if (!end && failure === undefined) return;
      this.#take(end ?? new Map());
      done(end ?? new Map());
      resolve(new Response(JSON.stringify({ error: failure }), { status: 500 }));
      if (!end) writer.write(new TextEncoder().encode(`${JSON.stringify({ error: failure })}\n`)).catch(unread);
      writer.close().catch(unread);
    }));
  }

  /** @param {Files} files */
  #take(files) {
    for (const [path, bytes] of files) this.#files.set(path, bytes);
  }

  /**
   * Finds a game's endgame tables in the browser, or has them built. A browser that will not store
   * them builds them on each visit.
   * @param {string} address The request that builds them.
   */
  async #provide(address) {
    if (this.#wanted.has(address)) return;
    this.#wanted.add(address);
    const kept = await this.#tables.find(address).catch(() => undefined);
    if (kept) return this.#take(kept);
    await this.#firstSearch;
    const thread = new Thread(this.#module);
    await this.#send(thread, this.#order(address), (made) => {
      thread.end('');
      if (made.size > 0) this.#tables.keep(address, made).catch(() => {});
      else this.#wanted.delete(address);
    });
  }
}

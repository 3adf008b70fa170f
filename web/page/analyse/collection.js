import { ask, posted, Refusal } from '../api.js';
import { recall, remember } from '../memory.js';
import { notify } from '../notice.js';
import { keepFile, keptFile } from './file_store.js';
import { studies, Study } from './study.js';

/**
 * @typedef {object} Held
 * @property {string} key The same for the same bytes.
 * @property {string} name
 * @property {ArrayBuffer} bytes As they are, since the server knows more encodings than a page does.
 * @property {string} route That opens it.
 * @property {string} id On the server.
 * @property {ListedGame[]} games
 */

/** A file of games or problems, with the person's changes to its entries. */
export class Collection {
  /** @type {Promise<{id: string}> | undefined} */
  #resending;

  /** @param {Held} held */
  constructor(held) {
    this.held = held;
  }

  /**
   * @param {string} name
   * @param {ArrayBuffer} bytes
   * @param {Pick<Game, 'game' | 'rules'>} likeliest The game of the entries that name none.
   * @param {boolean} typed It is a bare list of moves, in which every word has to be one.
   */
  static async open(name, bytes, { game, rules }, typed) {
    const options = Object.entries(rules).map((pair) => pair.join('=')).join();
    const route = `collection?${new URLSearchParams({ game, rules: options })}${typed ? '&typed=1' : ''}`;
    const { id, checksum, games } = await ask(route, new Blob([bytes]));
    return new Collection({ key: `${checksum} ${bytes.byteLength}`, name, bytes, route, id, games });
  }

  /** That of this tab, or else of the tab that was last used. */
  static async last() {
    const key = recall('collection') ?? recall('collection', true);
    const held = key ? await keptFile(key) : undefined;
    return held && new Collection(held);
  }

  /** @param {Collection | undefined} collection The one to come back to. */
  static keep(collection) {
    for (const lasting of [false, true]) remember('collection', collection?.held.key ?? '', lasting);
    if (!collection) return;
    keepFile(collection.held.key, collection.held)
      .catch(() => notify('The browser refuses to store this file, so it has to be loaded again after a reload.'));
  }

  /**
   * An entry as the person left it.
   * @param {number} number
   */
  async entry(number) {
    const changed = this.#changed.find(({ value }) => value.origin?.number === number);
    if (changed) return Study.fromShelf(changed);
    return new Study(await this.#ask('entry', { number }), { origin: { file: this.held.key, number } });
  }

  /**
   * @param {Game} game
   * @returns {Promise<Survey>}
   */
  survey(game) {
    return this.#ask('moves', posted(game));
  }

  /** @returns {Promise<string>} The whole file. Of two versions of an entry it has the later. */
  async pdn() {
    const changed = [];
    for (const item of this.#changed.toReversed()) {
      changed.push({ number: item.value.origin?.number, pdn: await (await Study.fromShelf(item)).pdn() });
    }
    return (await this.#ask('save', { changed })).pdn;
  }

  get #changed() {
    return studies.items.filter(({ value }) => value.origin?.file === this.held.key);
  }

  /**
   * Sends the file again if the server has let go of it.
   * @param {string} route
   * @param {object} body
   */
  async #ask(route, body) {
    const attempt = () => ask(`collection/${route}`, { ...body, id: this.held.id });
    return attempt().catch(async (error) => {
      if (!(error instanceof Refusal && error.status === 404)) throw error;
      const { id } = await (this.#resending ??= ask(this.held.route, new Blob([this.held.bytes]))
        .finally(() => (this.#resending = undefined)));
      this.held.id = id;
      return attempt();
    });
  }
}

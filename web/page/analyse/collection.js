import { ask, posted, Refusal } from '../api.js';
import { recall, remember } from '../memory.js';
import { notify } from '../notice.js';
import { openedFiles } from '../file_store.js';
import { studies, Study } from './study.js';

const MOST_LIST_LETTERS = 20_000;

/**
 * Whether the text is the moves of one game and nothing else: no tags, comments, variations or words.
 * @param {string} text
 */
function isMoveList(text) {
  return text.length < MOST_LIST_LETTERS && /\d/.test(text) && !/[[{$]|\(.*\)|\p{L}{4}|\S\s*\n\s*1\s*\.[^.]|\*\s+1\./su.test(text);
}

/**
 * @typedef {object} Held
 * @property {string} key The same for the same file.
 * @property {string} [encoding] That which it is read in.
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
   * @param {Blob} source A file, or pasted text. What is pasted again is new, and has no earlier changes.
   * @param {Pick<Game, 'game' | 'rules'>} chosen The game of the entries that name none, if there is one.
   * @param {string} encoding Empty to have it told from the bytes.
   */
  static async open(source, { game, rules }, encoding) {
    const [bytes, saved] = [await source.arrayBuffer(), source instanceof File];
    const query = new URLSearchParams(game ? { game, rules: Object.entries(rules).map((pair) => pair.join('=')).join() } : {});
    query.set('encoding', saved ? encoding : 'UTF-8');
    if (!saved && isMoveList(await source.text())) query.set('typed', '1');
    const route = `collection?${query}`;
    const { checksum, ...found } = await ask(route, new Blob([bytes]));
    const key = `${checksum} ${bytes.byteLength}${saved ? '' : ` ${Date.now()}`}`;
    return new Collection({ ...found, key, name: source instanceof File ? source.name : 'Pasted games', bytes, route });
  }

  /**
   * The same file, read in another encoding.
   * @param {string} encoding
   */
  async readAs(encoding) {
    const query = new URLSearchParams(this.held.route.split('?')[1]);
    query.set('encoding', encoding);
    const route = `collection?${query}`;
    const { id, games } = await ask(route, new Blob([this.held.bytes]));
    return new Collection({ ...this.held, route, id, games, encoding });
  }

  /** That of this tab, or else of the tab that was last used. */
  static async last() {
    const key = recall('collection') ?? recall('collection', true);
    const held = key ? await openedFiles.find(key) : undefined;
    return held && new Collection(held);
  }

  /** @param {Collection | undefined} collection The one to come back to. */
  static keep(collection) {
    for (const lasting of [false, true]) remember('collection', collection?.held.key ?? '', lasting);
    if (!collection) return;
    openedFiles.keep(collection.held.key, collection.held)
      .catch(() => notify('The browser refuses to store this file, so it has to be loaded again after a reload.'));
  }

  /**
   * An entry as the person left it.
   * @param {number} number
   */
  async entry(number) {
    const edited = this.#edited.find(({ value }) => value.origin?.number === number);
    if (edited?.value.changed) return Study.fromShelf(edited);
    const original = await this.original(number);
    // All its changes are undone, and can be redone unless the entry is now read in another way.
    return edited?.value.pdn === original.kept.pdn ? Study.fromShelf(edited) : original;
  }

  /** @param {number} number */
  async original(number) {
    return new Study(await this.#ask('entry', { number }), { origin: { file: this.held.key, number, encoding: this.held.encoding } });
  }

  /**
   * Gives an entry its original back. Its changed versions stay on the shelf.
   * @param {number} number
   */
  async restore(number) {
    for (const item of this.#edited.filter(({ value }) => value.origin?.number === number).toReversed()) {
      (await Study.fromShelf(item)).detach();
    }
    return this.original(number);
  }

  /**
   * @param {Game} game
   * @returns {Promise<Survey>}
   */
  survey(game) {
    return this.#ask('moves', posted(game));
  }

  /** @returns {Promise<Blob>} The whole file, in which only the changed entries have other bytes. */
  async file() {
    return this.#ask('file', { changed: await this.#changes() }, 'blob');
  }

  /** @returns {Promise<string>} The same as text. */
  async pdn() {
    return (await this.#ask('save', { changed: await this.#changes() })).pdn;
  }

  /** Of two versions of an entry, the later comes last and counts. */
  async #changes() {
    const changes = [];
    for (const item of this.#edited.filter(({ value }) => value.changed).toReversed()) {
      const { number, encoding } = item.value.origin ?? {};
      changes.push({ number, encoding, pdn: await (await Study.fromShelf(item)).pdn() });
    }
    return changes;
  }

  get #edited() {
    return studies.items.filter(({ value }) => value.origin?.file === this.held.key);
  }

  /**
   * Sends the file again if the server has let go of it.
   * @param {string} route
   * @param {object} body
   * @param {'json' | 'blob'} [kind]
   */
  async #ask(route, body, kind) {
    const attempt = () => ask(`collection/${route}`, { ...body, id: this.held.id }, kind);
    return attempt().catch(async (error) => {
      if (!(error instanceof Refusal && error.status === 404)) throw error;
      const { id } = await (this.#resending ??= ask(this.held.route, new Blob([this.held.bytes]))
        .finally(() => (this.#resending = undefined)));
      this.held.id = id;
      return attempt();
    });
  }
}

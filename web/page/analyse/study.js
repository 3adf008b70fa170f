import { ask } from '../api.js';
import { pdnOf } from '../download.js';
import { counted } from '../format.js';
import { recall, remember } from '../memory.js';
import { Shelf } from '../shelf.js';
import { Tree } from './tree.js';

/**
 * @typedef {object} Kept
 * @property {string} pdn
 * @property {Edit[]} drafts Comments that have been typed since, and are not yet in it.
 * @property {number} at The node on the board.
 * @property {number} below
 * @property {boolean} [own] It is from no file, so it is saved with the review's marks.
 * @property {boolean} [changed] Since it was loaded.
 * @property {{file: string, number: number}} [origin] Its place in a collection.
 * @property {import('./trial.js').Progress} [trial] From the node on the board, until it is stopped.
 * @property {import('../shelf.js').Ticket} [ticket]
 */

/** @type {Shelf<Kept>} */
export const studies = new Shelf('study');

/** A game under study. Every change is on the shelf at once. */
export class Study {
  /** @type {Kept[]} */
  #earlier = [];

  /**
   * @param {StudyJson} json
   * @param {Partial<Kept>} kept
   */
  constructor(json, kept = {}) {
    this.tree = new Tree(json);
    /** @type {Kept} */
    this.kept = { at: json.at, below: 0, ...kept, pdn: json.pdn, drafts: [] };
  }

  /** @param {Kept} kept */
  static async from(kept) {
    return new Study(await ask('study', { pdn: kept.pdn, edits: kept.drafts }), kept);
  }

  /** @param {import('../shelf.js').Ticket & {value: Kept}} item */
  static fromShelf({ id, revision, value }) {
    return Study.from({ ...value, ticket: { id, revision } });
  }

  /**
   * @param {GameRecord} record
   * @param {Edit[]} edits
   */
  static async of(record, edits = []) {
    return new Study(await ask('study', { pdn: await pdnOf(record), edits }), { own: !record.pdn });
  }

  /** That of this tab, or else of the tab that was last used. */
  static async last() {
    const kept = recall('study');
    // Release 0.1.0 kept a record and one side line.
    const old = kept ? undefined : recall('analyse');
    if (old) return Study.of(old.record, (old.line ?? []).map((/** @type {Action} */ { move }) => ({ play: move })));
    const latest = kept ?? recall('study', true);
    return latest ? Study.from(latest) : undefined;
  }

  get title() {
    return this.tree.title + (this.kept.changed && this.kept.origin && this.tree.title ? ' · with your changes' : '');
  }

  get canUndo() {
    return this.#earlier.length > 0;
  }

  /** Makes it the one that a reload or a new tab comes back to. */
  keep() {
    for (const lasting of [false, true]) remember('study', this.kept, lasting);
  }

  /** Shelves one that is in no file, unless the same is there already. */
  adopt() {
    const same = studies.items.find(({ value }) => value.pdn === this.kept.pdn && value.drafts.length === 0);
    this.kept.ticket ??= same && { id: same.id, revision: same.revision };
    if (!this.kept.ticket) this.#shelve();
    return this;
  }

  /**
   * Comments leave the nodes' numbers as they are, so they need not wait for the server.
   * @param {'comment' | 'preface'} place
   * @param {string} text
   */
  write(place, text) {
    const { at, drafts } = this.kept;
    this.tree.nodes[at][place] = text;
    this.kept.drafts = [...drafts.filter((draft) => draft.at !== at || !(place in draft)), { at, [place]: text }];
    this.#keepChange();
  }

  /**
   * Changes the tree, from the node on the board on. Nothing else may change it meanwhile.
   * @param {Edit[]} edits
   */
  async edit(edits) {
    const before = { ...this.kept };
    /** @type {StudyJson} */
    const json = await ask('study', { pdn: before.pdn, edits: [...before.drafts, { at: before.at }, ...edits] });
    if (json.pdn === before.pdn) return void (this.kept.at = json.at);
    this.#earlier.push(before);
    this.#take(json, json.at);
  }

  async undo() {
    const before = this.#earlier.pop();
    if (before) this.#take(await ask('study', { pdn: before.pdn, edits: before.drafts }), before.at);
  }

  /**
   * All of it, as it is saved.
   * @param {Remark[]} remarks
   * @returns {Promise<string>}
   */
  async pdn(remarks = []) {
    const { pdn, drafts, own } = this.kept;
    const marks = this.tree.main.map((at, turn) => ({ at, mark: remarks[turn]?.mark }))
      .filter(({ at, mark }) => own && mark && !this.tree.nodes[at].mark);
    return (await ask('study', { pdn, edits: [...drafts, ...marks], finish: true })).pdn;
  }

  /**
   * @param {StudyJson} json
   * @param {number} at
   */
  #take(json, at) {
    this.tree = new Tree(json);
    Object.assign(this.kept, { pdn: json.pdn, drafts: [], at });
    this.#keepChange();
  }

  #keepChange() {
    this.kept.changed = true;
    this.#shelve();
  }

  #shelve() {
    const { kept, tree } = this;
    const title = `${tree.title || tree.json.game} · ${counted(tree.nodes.length - 1, 'move')}`;
    kept.ticket = studies.put(kept.ticket, title, kept);
    this.keep();
  }
}

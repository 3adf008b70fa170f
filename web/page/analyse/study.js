import { ask } from '../api.js';
import { pdnOf } from '../download.js';
import { counted } from '../format.js';
import { recall, remember } from '../memory.js';
import { Shelf } from '../shelf.js';
import { changedTo, sharedEnds, travelled } from './history.js';
import { Tree } from './tree.js';

/**
 * @typedef {object} Kept
 * @property {string} pdn
 * @property {Edit[]} drafts Comments that have been typed since, and are not yet in it.
 * @property {number} at The node on the board.
 * @property {number} below
 * @property {boolean} [own] It is from no file, so it is saved with the review's marks.
 * @property {boolean} [changed] Since it was loaded.
 * @property {import('./history.js').Step[]} past
 * @property {import('./history.js').Step[]} future
 * @property {{file: string, number: number, encoding?: string}} [origin] Its place in a collection.
 * @property {import('./trial.js').Progress} [trial] From the node on the board, until it is stopped.
 * @property {import('../shelf.js').Ticket} [ticket]
 */

/** @type {Shelf<Kept>} */
export const studies = new Shelf('study');

/** A game under study. Every change is on the shelf at once. */
export class Study {
  /** What the last step typed, if more of the same would belong to it. */
  #typing = '';

  /**
   * @param {StudyJson} json
   * @param {Partial<Kept>} kept
   */
  constructor(json, kept = {}) {
    this.tree = new Tree(json);
    /** @type {Kept} */
    this.kept = { at: json.at, below: 0, pdn: json.pdn, drafts: [], past: [], future: [], ...kept };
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
    return this.tree.title + (this.kept.changed && this.kept.origin ? ' · with your changes' : '');
  }

  /** Makes it the one that a reload or a new tab comes back to. */
  keep() {
    for (const lasting of [false, true]) remember('study', this.kept, lasting);
  }

  /** Shelves one that is in no file, unless the same is there already. */
  adopt() {
    const same = studies.items.find(({ value: { pdn, drafts, origin, past = [], future = [] } }) =>
      pdn === this.kept.pdn && !origin && drafts.length + past.length + future.length === 0);
    this.kept.ticket ??= same && { id: same.id, revision: same.revision };
    if (!this.kept.ticket) this.#shelve();
    return this;
  }

  /** Makes a changed entry a study of its own, so that its file has the original again. */
  detach() {
    delete this.kept.origin;
    this.#shelve();
  }

  /**
   * Comments leave the nodes' numbers as they are, so they need not wait for the server. A run of
   * typing is one step, and so is a run of deleting, so that no text is overwritten within a step.
   * @param {'comment' | 'preface'} place
   * @param {string} text
   */
  write(place, text) {
    const { kept, kept: { at, pdn, drafts } } = this;
    const earlier = this.tree.nodes[at][place];
    const { start, end } = sharedEnds(earlier, text);
    const deletes = start + end === text.length;
    const joins = this.#typing === `${at} ${place} ${deletes}` && (deletes || start + end === earlier.length);
    const others = drafts.filter((draft) => draft.at !== at || !(place in draft));
    this.tree.nodes[at][place] = text;
    this.#keepUndoneText();
    this.#become(changedTo(joins ? travelled(kept, 'past') : kept, { pdn, drafts: [...others, { at, [place]: text }], changed: true, at }, true));
    this.#typing = `${at} ${place} ${deletes}`;
  }

  /**
   * Changes the tree, from the node on the board on. Nothing else may change it meanwhile.
   * @param {Edit[]} edits
   */
  async edit(edits) {
    const { pdn, drafts, at } = this.kept;
    /** @type {StudyJson} */
    const json = await ask('study', { pdn, edits: [...drafts, { at }, ...edits] });
    const followed = edits.every(({ play }) => play) && json.nodes.length === this.tree.nodes.length;
    if (followed || (json.pdn === pdn && drafts.length === 0)) return void (this.kept.at = json.at);
    this.#keepUndoneText();
    this.tree = new Tree(json);
    this.#become(changedTo(this.kept, { pdn: json.pdn, drafts: [], changed: true, at: json.at }));
  }

  /** @param {'past' | 'future'} towards */
  async travel(towards) {
    if (this.kept[towards].length === 0) return;
    const then = travelled(this.kept, towards);
    this.tree = new Tree(await ask('study', { pdn: then.pdn, edits: then.drafts }));
    this.#become(then);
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

  /** @param {import('./history.js').Timeline} timeline */
  #become(timeline) {
    Object.assign(this.kept, timeline);
    this.#typing = '';
    this.#shelve();
  }

  /** A change ends what could be redone. If that has typing in it, it becomes a study of its own. */
  #keepUndoneText() {
    if (!this.kept.future.some(({ typed }) => typed)) return;
    /** @type {import('./history.js').Timeline} */
    let latest = this.kept;
    while (latest.future.length > 0) latest = travelled(latest, 'future');
    studies.put(undefined, `${this.tree.name} · before Undo`, { ...latest, below: this.kept.below, own: this.kept.own });
  }

  #shelve() {
    const { kept, tree } = this;
    const title = `${tree.name} · ${counted(tree.nodes.length - 1, 'move')}`;
    kept.ticket = studies.put(kept.ticket, title, kept);
    this.keep();
  }
}

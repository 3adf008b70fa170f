import { button, element, openDialog } from './dom.js';
import { forget, keysFrom, recall, remember } from './memory.js';
import { mirror, token } from './mirror.js';

/** @typedef {{id: string, revision: string}} Ticket Names an item as its holder last saw it. */

/**
 * Work that outlives its tab, until the person deletes it.
 * @template T
 */
export class Shelf {
  /** @typedef {Ticket & {title: string, time: number, value: T}} Item */
  #prefix;

  /** @param {string} kind */
  constructor(kind) {
    this.#prefix = `${kind}:`;
  }

  /** @returns {Item[]} The latest first. */
  get items() {
    return keysFrom(this.#prefix).flatMap((key) => recall(key, true) ?? []).sort((a, b) => b.time - a.time);
  }

  /** @param {string} id */
  has(id) {
    return keysFrom(this.#prefix + id).length > 0;
  }

  /**
   * If another tab has changed the item meanwhile, both versions are kept.
   * @param {Ticket | undefined} ticket
   * @param {string} title
   * @param {T} value
   * @returns {Ticket}
   */
  put(ticket, title, value) {
    const renewed = { id: ticket && this.#isCurrent(ticket) ? ticket.id : token(), revision: token() };
    remember(this.#prefix + renewed.id, { ...renewed, title, time: Date.now(), value }, true);
    mirror.update();
    return renewed;
  }

  /** @param {Ticket | undefined} ticket */
  remove(ticket) {
    if (!ticket || !this.#isCurrent(ticket)) return;
    forget(this.#prefix + ticket.id);
    mirror.update();
  }

  /**
   * Opens a dialog of the items.
   * @param {string} heading
   * @param {(item: Item) => Promise<unknown>} take
   */
  browse(heading, take, items = this.items) {
    const rows = items.map((item) => {
      const open = button('', () => take(item).finally(() => dialog.close()));
      open.append(element('b', {}, item.title),
        element('small', {}, new Date(item.time).toLocaleString('en', { dateStyle: 'medium', timeStyle: 'short' })));
      const sure = button('Delete for good', () => {
        this.remove(item);
        row.remove();
      }, { class: 'danger' });
      const remove = button('Delete', () => {
        remove.replaceWith(sure);
        sure.focus();
      });
      const row = element('li', {}, open, remove);
      return row;
    });
    const dialog = openDialog(heading, element('ol', { class: 'games shelf' }, ...rows),
      element('p', { class: 'aside' }, rows.length > 0 ? 'They are kept in this browser.' : 'There are none.'));
  }

  /** @param {Ticket} ticket */
  #isCurrent({ id, revision }) {
    return recall(this.#prefix + id, true)?.revision === revision;
  }
}

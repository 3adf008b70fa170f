import { button, element } from '../dom.js';
import { markOf } from './tree_list.js';

const MARKS = { '!': 'Good move', '?': 'Mistake', '!!': 'Brilliant move', '??': 'Blunder', '!?': 'Interesting move', '?!': 'Doubtful move' };

/**
 * @typedef {object} Pen
 * @property {(edit: Edit) => unknown} edit
 * @property {(place: 'comment' | 'preface', text: string) => void} write
 * @property {(towards: 'past' | 'future') => unknown} travel
 */

/** The controls that mark, comment on, promote and delete the move on the board. */
export class Notes {
  #texts = {
    preface: element('textarea', { rows: 1, 'aria-label': 'Comment before the move' }),
    comment: element('textarea', { rows: 2, 'aria-label': 'Comment' }),
  };
  #mark = '';
  #marks;
  #changes;

  /** @param {Pen} pen */
  constructor(pen) {
    for (const place of /** @type {const} */ (['preface', 'comment'])) {
      this.#texts[place].addEventListener('input', () => pen.write(place, this.#texts[place].value));
    }
    this.#marks = Object.entries(MARKS).map(([mark, name]) =>
      button(mark, () => pen.edit({ mark: mark === this.#mark ? '' : mark }), { 'aria-label': name, title: name }));
    this.#changes = {
      promote: button('Promote', () => pen.edit({ promote: true }), { title: 'Swap this variation with the line that it leaves' }),
      main: button('Make main line', () => pen.edit({ make_main: true })),
      remove: button('Delete', () => pen.edit({ remove: true }), { title: 'Delete this move and all that follows it' }),
      undo: button('Undo', () => pen.travel('past'), { title: 'Undo the last change' }),
      redo: button('Redo', () => pen.travel('future'), { title: 'Make the change that was last undone again' }),
    };
    this.node = element('fieldset', { class: 'notes', 'aria-label': 'Notes' }, this.#texts.preface, this.#texts.comment,
      element('div', { class: 'buttons' }, ...this.#marks), element('div', { class: 'buttons' }, ...Object.values(this.#changes)));
  }

  /** @param {import('./study.js').Study} study */
  show(study) {
    const { tree, kept: { at } } = study;
    const node = tree.nodes[at];
    const { preface, comment } = this.#texts;
    const { promote, main, remove } = this.#changes;
    this.#mark = markOf(node);
    preface.hidden = !node.preface;
    preface.value = node.preface;
    comment.value = node.comment;
    comment.placeholder = at === 0 ? 'A comment before the first move' : `A comment on ${node.move ?? 'this position'}`;
    for (const mark of this.#marks) {
      mark.disabled = node.move === undefined;
      mark.setAttribute('aria-pressed', `${mark.textContent === this.#mark}`);
    }
    promote.disabled = main.disabled = at === 0 || tree.main.includes(at);
    remove.disabled = at === 0;
    this.showHistory(study);
  }

  /** @param {import('./study.js').Study} study */
  showHistory({ kept: { past, future } }) {
    this.#changes.undo.disabled = past.length === 0;
    this.#changes.redo.disabled = future.length === 0;
  }
}

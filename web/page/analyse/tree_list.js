import { element } from '../dom.js';
import { followCurrent } from '../move_list.js';

/** @type {Record<string, string>} */
const GLYPHS = { $1: '!', $2: '?', $3: '!!', $4: '??', $5: '!?', $6: '?!' };

/**
 * A move's own mark, whether the file has it as one or as a glyph.
 * @param {TreeNode} node
 */
export const markOf = ({ mark, glyphs }) => mark || (glyphs.split(' ').map((glyph) => GLYPHS[glyph]).find(Boolean) ?? '');

/** @typedef {{turns: number, round: number, seat: number}} Count Of the moves up to a node. */

/**
 * @param {Count} count
 * @param {TreeNode} node
 * @returns {Count}
 */
function countOn({ turns, round, seat }, node) {
  if (node.move === undefined) return { turns: turns + 1, round, seat };
  return { turns: turns + 1, round: round === 0 || node.seat < seat ? round + 1 : round, seat: node.seat };
}

/** @param {string[]} texts */
const comments = (...texts) => texts.filter((text) => text.trim()).map((text) => element('span', { class: 'comment' }, text));

/** The main line in columns, broken by its comments and by its variations, which run on as text. */
export class TreeList {
  node = element('div', { class: 'moves tree', role: 'group', 'aria-label': 'Moves' });
  /** @type {Map<number, HTMLElement>} */
  #buttons = new Map();
  /** @type {import('./tree.js').Tree | undefined} */
  #tree;

  /** @param {(id: number) => unknown} visit */
  constructor(visit) {
    this.node.addEventListener('click', ({ target }) => {
      if (target instanceof HTMLElement && target.dataset.node) visit(Number(target.dataset.node));
    });
  }

  /**
   * @param {import('./tree.js').Tree} tree
   * @param {number} at
   */
  show(tree, at, rewritten = false) {
    const focused = this.node.contains(document.activeElement);
    if (tree !== this.#tree || rewritten) {
      this.#buttons.clear();
      this.node.replaceChildren(...this.#mainLine((this.#tree = tree)));
    }
    for (const [id, move] of this.#buttons) {
      move.tabIndex = id === at ? 0 : -1;
      if (id === at) move.setAttribute('aria-current', 'true');
      else move.removeAttribute('aria-current');
    }
    followCurrent(this.node, focused);
  }

  /**
   * Gives the moves of the main line that have no mark of their own the review's.
   * @param {Remark[]} remarks
   */
  addMarks(remarks) {
    this.#tree?.main.forEach((id, turn) => this.#label(id, remarks[turn]?.mark));
  }

  /** @param {number} id */
  #label(id, otherwise = '') {
    const [move, node] = [this.#buttons.get(id), this.#tree?.nodes[id]];
    if (!move || !node) return;
    move.dataset.mark = markOf(node) || otherwise;
    const others = node.glyphs.split(' ').filter((glyph) => glyph && !GLYPHS[glyph]);
    const text = [(node.move ?? 'set-up') + move.dataset.mark, ...others].join(' ');
    if (move.textContent !== text) move.textContent = text;
  }

  /**
   * @param {number} id
   * @param {Count} count
   */
  #button(id, { turns }) {
    const move = element('button', { type: 'button', class: 'move', 'data-node': id, 'data-turns': turns });
    this.#buttons.set(id, move);
    this.#label(id);
    return move;
  }

  /** @param {import('./tree.js').Tree} tree */
  #mainLine({ nodes, main, json }) {
    /** @type {HTMLElement[]} */
    const blocks = [];
    /** @type {HTMLElement | undefined} */
    let row;
    const interrupt = (/** @type {HTMLElement[]} */ parts) => {
      if (parts.length > 0) blocks.push(element('div', { class: 'interlude' }, ...parts));
      if (parts.length > 0) row = undefined;
    };
    let count = { turns: 0, round: 0, seat: 0 };
    interrupt(comments(json.prose, nodes[0].comment));
    for (const id of main) {
      const [node, before] = [nodes[id], count];
      count = countOn(before, node);
      interrupt(comments(node.preface));
      if (!row || count.round !== before.round) {
        row = element('div', {}, element('span', { class: 'round' }, `${count.round || ''}`),
          count.seat > 0 ? element('span', { class: 'move' }, '…') : '');
        blocks.push(row);
      }
      row.append(this.#button(id, count));
      interrupt([...comments(node.comment), ...this.#variations(nodes, node.parent ?? 0, before)]);
    }
    interrupt(this.#variations(nodes, main.at(-1) ?? 0, count));
    return blocks;
  }

  /**
   * The other ways to go on from a node.
   * @param {TreeNode[]} nodes
   * @param {number} from
   * @param {Count} start
   * @returns {HTMLElement[]}
   */
  #variations(nodes, from, start) {
    return nodes[from].alternatives.map((first) => {
      const line = element('div', { class: 'variation' });
      let [count, numbered] = [start, false];
      for (let /** @type {number | null} */ id = first; id !== null; id = nodes[id].next) {
        const [node, before] = [nodes[id], count];
        count = countOn(before, node);
        const number = numbered && count.round === before.round ? '' : `${count.round}${count.seat > 0 ? '…' : '.'}`;
        const after = [...comments(node.comment), ...(id === first ? [] : this.#variations(nodes, node.parent ?? 0, before)),
          ...(node.next === null ? this.#variations(nodes, id, count) : [])];
        line.append(...comments(node.preface), element('span', { class: 'ply' }, number, this.#button(id, count)), ...after);
        numbered = after.length === 0;
      }
      return line;
    });
  }
}

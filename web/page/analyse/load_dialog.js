import { ask } from '../api.js';
import { button, element, field, openDialog } from '../dom.js';
import { causeOf } from '../format.js';
import { VariantFields } from '../variant_fields.js';
import { Collection } from './collection.js';
import { encodingMenu } from './encodings.js';
import { gamePicker } from './game_picker.js';
import { Study } from './study.js';

const MOST_POSITION_BYTES = 1000;

/**
 * @typedef {object} Target
 * @property {(study: Study) => Promise<unknown>} open
 * @property {() => void} rest Leaves the cores to the reading.
 * @property {(collection: Collection) => void} collect
 */

/**
 * Asks for a position, a game or a file of many, pasted or saved.
 * @param {string} game That which the menu shows at first, if any.
 * @param {number} mostBytes
 * @param {Target} target
 */
export function askToLoad(game, mostBytes, target) {
  const pasted = element('textarea', { rows: 4, spellcheck: 'false' });
  const file = element('input', { type: 'file' });
  /** @type {Blob | undefined} */
  let lastRead;
  /** @type {() => unknown} */
  const readAgain = () => lastRead instanceof File && open(lastRead);
  const variant = new VariantFields({ game, rules: {} }, readAgain, 'Tell from the text');
  const encoding = encodingMenu('');
  const problem = element('p', { class: 'problem', role: 'alert' });
  const choices = element('div', { class: 'stack' });

  /** @param {() => Promise<Study | undefined>} read */
  async function attempt(read) {
    problem.replaceChildren();
    try {
      const study = await read();
      if (study) await target.open(study).then(() => dialog.close());
    } catch (error) {
      problem.replaceChildren(causeOf(error));
    }
  }

  /** @param {Blob} source */
  const open = (source) => attempt(async () => {
    choices.replaceChildren();
    target.rest();
    if (source.size > mostBytes) throw new Error(`a file may have ${mostBytes / 2 ** 20} MB`);
    lastRead = source;
    const saved = source instanceof File;
    const position = source.size < MOST_POSITION_BYTES && await ask('position/read', { text: await source.text(), ...variant.value });
    if (position?.fen) {
      const study = await Study.of({ ...position, actions: [], tags: {} });
      return saved ? study : study.adopt();
    }
    const collection = await Collection.open(source, variant.value, encoding.value);
    const { games } = collection.held;
    if (games.length === 1 && !saved) return new Study((await collection.original(1)).tree.json).adopt();
    target.collect(collection);
    if (games.length === 1) return collection.entry(1);
    choices.replaceChildren(...gamePicker(games, (number) => attempt(() => collection.entry(number))));
    choices.querySelector('input')?.focus();
    return undefined;
  });

  file.addEventListener('change', () => file.files?.[0] && open(file.files[0]));
  encoding.addEventListener('change', readAgain);
  const dialog = openDialog('Load a position or a game', element('div', { class: 'stack' }, variant.node,
    field('Paste FEN or PDN', pasted), button('Load text', () => open(new Blob([pasted.value])), { class: 'primary' }),
    element('div', { class: 'row' }, field('Or open a file', file), field('Encoding', encoding)), problem, choices));
  return dialog;
}

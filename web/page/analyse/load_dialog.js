import { button, element, field, openDialog } from '../dom.js';
import { causeOf } from '../format.js';
import { Collection } from './collection.js';
import { gamePicker } from './game_picker.js';
import { isMoveList, positionIn } from './pasted.js';
import { Study } from './study.js';

const MOST_POSITION_BYTES = 1000;

/**
 * @typedef {object} Desk
 * @property {(study: Study) => Promise<unknown>} open
 * @property {() => void} rest Leaves the cores to the reading.
 * @property {(collection: Collection) => void} collect
 */

/**
 * Asks for a position, a game or a file of many, pasted or saved.
 * @param {Pick<Game, 'game' | 'rules'>} current
 * @param {number} mostBytes
 * @param {Desk} desk
 */
export function askToLoad(current, mostBytes, desk) {
  const pasted = element('textarea', { rows: 4, spellcheck: 'false' });
  const file = element('input', { type: 'file' });
  const problem = element('p', { class: 'problem', role: 'alert' });
  const choices = element('div', { class: 'stack' });

  /** @param {() => Promise<Study | undefined>} read */
  async function attempt(read) {
    problem.replaceChildren();
    try {
      const study = await read();
      if (study) await desk.open(study).then(() => dialog.close());
    } catch (error) {
      problem.replaceChildren(causeOf(error));
    }
  }

  /** @param {Blob} source */
  const open = (source) => attempt(async () => {
    choices.replaceChildren();
    desk.rest();
    if (source.size > mostBytes) throw new Error(`a file may have ${mostBytes / 2 ** 20} MB`);
    const kept = (/** @type {Study} */ study) => (source instanceof File ? study : study.adopt());
    const position = source.size < MOST_POSITION_BYTES && positionIn(await source.text(), current);
    if (position) return kept(await Study.of(position));
    const [name, typed] = source instanceof File ? [source.name, false] : ['Pasted games', isMoveList(await source.text())];
    const collection = await Collection.open(name, await source.arrayBuffer(), current, typed);
    const { games } = collection.held;
    if (games.length === 1) return kept(await collection.entry(1));
    desk.collect(collection);
    choices.replaceChildren(...gamePicker(games, (number) => attempt(() => collection.entry(number))));
    choices.querySelector('input')?.focus();
    return undefined;
  });

  file.addEventListener('change', () => file.files?.[0] && open(file.files[0]));
  const dialog = openDialog('Load a position or a game', element('div', { class: 'stack' },
    field('Paste FEN or PDN', pasted), button('Load text', () => open(new Blob([pasted.value])), { class: 'primary' }),
    field('Or open a file', file), problem, choices));
  return dialog;
}

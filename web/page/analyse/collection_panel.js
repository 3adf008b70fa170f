import { button, element, field, openDialog, styled } from '../dom.js';
import { download } from '../download.js';
import { causeOf, counted, percent } from '../format.js';
import { Collection } from './collection.js';
import { encodingMenu } from './encodings.js';
import { gamePicker } from './game_picker.js';
import { outcomeParts } from './outcomes.js';
import { Sightings } from './sightings.js';

/**
 * @typedef {object} Reader
 * @property {(study: import('./study.js').Study, turns?: number, trying?: boolean) => Promise<unknown>} open
 * @property {(move: string) => unknown} play
 */

/**
 * @param {Survey['moves'][number]} tally
 * @param {string[]} seats
 * @param {() => unknown} play
 */
function tallyRow({ move, games, wins, draws }, seats, play) {
  const parts = outcomeParts(seats, wins, draws);
  const summary = parts.map(({ name, amount, kind }) => (kind === 'drawn' ? `${amount} drawn` : `${name} won ${amount}`)).join(', ');
  const ended = parts.reduce((sum, { amount }) => sum + amount, 0);
  const row = button('', play, { title: summary, 'aria-label': `${move} in ${counted(games, 'game')}: ${summary}` });
  row.append(element('b', {}, move), element('span', {}, games.toLocaleString('en')),
    element('span', { class: 'bar' }, ...parts.filter(({ amount }) => amount > 0).map(({ amount: count, kind }) =>
      styled(element('span', { class: kind }, count / ended >= 0.2 ? percent(count / ended) : ''), { share: count / ended }))));
  return element('li', {}, row);
}

/** The loaded file: the way through its entries, and what was played in them from the position on the board. */
export class CollectionPanel {
  /** @type {Collection | undefined} */
  #collection;
  #name = element('h2');
  #number = element('input', { type: 'number', min: 1, 'aria-label': 'Entry' });
  #count = element('span');
  #problem = element('p', { class: 'problem', role: 'alert' });
  #summary = element('p', { class: 'aside' });
  #moves = element('ol', { class: 'tallies', 'aria-label': 'Moves played here' });
  #entries = new Sightings((number, turns) => this.#visit(number, turns));
  #explorer = element('div', { class: 'explorer' }, this.#summary, this.#moves, this.#entries.node);
  #back = button('‹', () => void this.#visit(this.#current - 1), { 'aria-label': 'Previous entry', title: 'Previous entry' });
  #on = button('›', () => void this.#visit(this.#current + 1), { 'aria-label': 'Next entry', title: 'Next entry' });
  #encoding = element('select');
  #original = button('Back to the original', () => this.#restoreEntry(),
    { title: 'Show this entry as the file has it. Your version stays under Studies.', hidden: true });
  #current = 0;
  #surveys = 0;
  #reader;

  /** @param {Reader} reader */
  constructor(reader) {
    this.#reader = reader;
    const jump = () => this.#visit(Math.round(Number(this.#number.value)));
    this.#number.addEventListener('focus', () => this.#number.select());
    this.#number.addEventListener('change', jump);
    this.#number.addEventListener('keydown', ({ key }) => key === 'Enter' && jump());
    this.#encoding.addEventListener('change', () => this.#reread());
    this.node = element('div', { class: 'collection', role: 'group', 'aria-label': 'Collection', hidden: true }, this.#name,
      element('div', { class: 'row' }, this.#back, this.#number, this.#count, this.#on), this.#problem,
      element('div', { class: 'buttons' }, button('Browse', () => this.#browse()), button('Save all', () => this.save()),
        button('Close file', () => this.take(undefined)), this.#original),
      field('Encoding', this.#encoding),
      this.#explorer);
  }

  async restore() {
    this.#show(await Collection.last());
  }

  /** @param {Collection | undefined} collection */
  take(collection) {
    Collection.keep(collection);
    this.#show(collection);
  }

  /** @param {import('./study.js').Kept['origin']} origin Of the study on the board. */
  follow(origin) {
    if (origin && origin.file === this.#collection?.held.key) this.#point(origin.number);
    this.#problem.replaceChildren();
  }

  /** @param {import('./study.js').Study} study That on the board. */
  offerOriginal({ kept: { origin, changed } }) {
    this.#original.hidden = !(changed && origin && origin.file === this.#collection?.held.key);
    this.#original.value = `${origin?.number}`;
  }

  /** @param {import('./study.js').Study} study */
  isAllOf({ kept: { origin } }) {
    return this.#length === 1 && origin?.file === this.#collection?.held.key;
  }

  async save() {
    const collection = this.#collection;
    if (!collection) return;
    const name = collection.held.name.replace(/(\.\w+)?$/, '.pdn');
    this.#problem.replaceChildren();
    try {
      download(name, await collection.file());
    } catch (error) {
      this.#problem.replaceChildren(`${causeOf(error)}. `, button('Save all in UTF-8', async () => download(name, await collection.pdn())));
    }
  }

  /** @param {import('./study.js').Study} study */
  hasEntryAfter({ kept: { origin } }) {
    return origin?.file === this.#collection?.held.key && this.#current < this.#length;
  }

  /** Opens the next entry to be tried, so that its solution never shows. */
  tryNext() {
    return this.#visit(this.#current + 1, 0, true);
  }

  hideMoves() {
    ++this.#surveys;
    this.#explorer.hidden = true;
  }

  /**
   * @param {Game} game
   * @param {Promise<State>} state
   */
  async explore(game, state) {
    const [collection, survey] = [this.#collection, ++this.#surveys];
    if (!collection) return;
    this.#explorer.inert = true;
    const [{ games, moves, entries }, { seats, fen }] = await Promise.all([collection.survey(game), state]);
    if (survey !== this.#surveys) return;
    Object.assign(this.#explorer, { hidden: false, inert: false }).dataset.fen = fen;
    this.#summary.textContent = games > 0 ? `This position is in ${counted(games, 'entry', 'entries')}.` : 'No entry has this position.';
    this.#moves.replaceChildren(...moves.map((tally) => tallyRow(tally, seats, () => this.#reader.play(tally.move))));
    this.#entries.show(collection.held.games, entries);
  }

  /** @param {Collection | undefined} collection */
  #show(collection) {
    this.#collection = collection;
    this.node.hidden = !collection;
    this.#name.textContent = collection?.held.name ?? '';
    this.#count.textContent = `of ${this.#length.toLocaleString('en')}`;
    encodingMenu(collection?.held.encoding ?? '', this.#encoding);
    this.#original.hidden = true;
    this.#point(0);
    this.hideMoves();
  }

  get #length() {
    return this.#collection?.held.games.length ?? 0;
  }

  /** @param {number} number 0 for none. */
  #point(number) {
    this.#current = number;
    this.#number.value = `${number || ''}`;
    this.#back.disabled = number <= 1;
    this.#on.disabled = number >= this.#length;
  }

  /**
   * An entry that cannot be read says why, and can be passed.
   * @param {number} wanted
   * @param {number} [turns]
   */
  async #visit(wanted, turns, trying = false) {
    const number = Math.min(Math.max(wanted, 1), this.#length);
    this.#point(number);
    try {
      const study = await this.#collection?.entry(number);
      if (study && number === this.#current) await this.#reader.open(study, turns, trying);
    } catch (error) {
      if (number === this.#current) this.#problem.replaceChildren(causeOf(error));
    }
  }

  #browse() {
    const choose = (/** @type {number} */ number) => this.#visit(number).then(() => dialog.close());
    const dialog = openDialog(this.#name.textContent ?? '', element('div', { class: 'stack' },
      ...gamePicker(this.#collection?.held.games ?? [], choose, this.#current || 1)));
  }

  async #restoreEntry() {
    if (this.#collection) await this.#reader.open(await this.#collection.restore(Number(this.#original.value)));
  }

  async #reread() {
    const [collection, number] = [this.#collection, this.#current];
    try {
      this.take(await collection?.readAs(this.#encoding.value));
      if (number > 0) await this.#visit(number);
    } catch (error) {
      this.#encoding.value = collection?.held.encoding ?? '';
      this.#problem.replaceChildren(causeOf(error));
    }
  }
}

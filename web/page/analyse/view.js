import { catalog, posted, stateOf } from '../api.js';
import { Board } from '../board/board.js';
import { MoveEntry } from '../board/entry.js';
import { listen } from '../board/input.js';
import { button, element } from '../dom.js';
import { savePdn } from '../download.js';
import { capitalised, causeOf, standingText } from '../format.js';
import { recall, remember } from '../memory.js';
import { MoveList } from '../move_list.js';
import { adviserFor, enginesFor } from '../players.js';
import { Editor } from './editor.js';
import { EnginePanel } from './engine_panel.js';
import { askToLoad } from './load_dialog.js';
import { Review } from './review.js';

/**
 * @typedef {object} Study
 * @property {GameRecord} record
 * @property {Action[]} [line] A line that leaves the record, from the start of the game.
 * @property {number} fork The turns that it shares with the record.
 * @property {number} shown
 * @property {number} below
 */

export class AnalyseView {
  #board = new Board();
  #entry = new MoveEntry(this.#board, {
    play: (move, slide) => this.#play(move, slide), explain: (text) => this.#remark.replaceChildren(text),
  });
  #engine = new EnginePanel(this.#board, (move) => this.#play(move, true), () => this.enter());
  #review = new Review((turns) => this.#show({ line: undefined, shown: turns }));
  #moves = new MoveList((turns) => this.#show({ shown: turns }));
  #editor = new Editor(this.#board);
  #title = element('p', { class: 'title' });
  #status = element('p', { class: 'status', role: 'status' });
  #remark = element('p', { class: 'remark', 'aria-live': 'polite' });
  #fen = element('input', { readonly: true, 'aria-label': 'FEN of this position', class: 'fen' });
  /** @type {Study} */
  #study;
  /** @type {{here: State, line: State, record: State} | undefined} */
  #states;
  #visits = 0;
  #panel;

  /**
   * @param {Catalog} offered
   * @param {(position: Partial<Terms>) => unknown} playFrom
   */
  constructor({ game, games, limits: { pdn_bytes: mostBytes } }, playFrom) {
    /** @type {Study | undefined} */
    const kept = recall('analyse');
    // The server may have been started again without the game's plugin.
    this.#study = kept && games.some((each) => each.game === kept.record.game) ? kept
      : { record: { game, rules: {}, fen: '', actions: [], tags: {} }, fork: 0, shown: 0, below: 0 };
    listen(this.#board, () => (this.#editor.node.hidden ? this.#entry : this.#editor));
    const load = (/** @type {GameRecord} */ record) => this.load(record).then(() => this.enter());
    this.#panel = element('div', { class: 'panel' },
      element('div', { class: 'standing' }, this.#title, this.#status, this.#remark), this.#engine.node,
      this.#moves.node, this.#review.node, element('div', { class: 'row' }, this.#entry.node, this.#fen),
      element('div', { class: 'buttons' },
        button('Load', () => askToLoad(this.#study.record, mostBytes, load)), button('Set up', () => this.#edit()),
        button('Flip', () => this.#show({ below: (this.#study.below + 1) % (this.#states?.here.seats.length ?? 2) })),
        button('Save PDN', () => this.#save()),
        button('Play on', () => playFrom({
          game: this.#study.record.game, rules: this.#study.record.rules, fen: this.#fen.value,
        }), { title: 'Start a game from this position' })));
    this.node = element('section', { class: 'table', 'aria-label': 'Analyse' },
      element('div', { class: 'stage' }, this.#board.node), this.#panel, this.#editor.node);
  }

  /**
   * Takes another game, which enter() shows. Throws, with nothing changed, if the server refuses it.
   * @param {GameRecord} record
   */
  async load(record, below = 0, shown = 0) {
    await stateOf({ ...record, play_on: true });
    this.#review.stop();
    this.#review.remarks = [];
    this.#study = { record, fork: 0, shown, below };
  }

  async enter() {
    this.leave();
    const visit = this.#visits;
    this.#entry.offer(undefined);
    this.#editor.node.hidden = true;
    this.#panel.hidden = false;
    const [offered, { label }] = await Promise.all([catalog(), stateOf(this.#game([]))]);
    const engines = await enginesFor(offered, label);
    if (visit !== this.#visits) return;
    this.#engine.offer(engines, adviserFor(offered, label));
    await this.#show({}, false);
    if (!this.node.hidden) this.#reviewRecord();
  }

  leave() {
    ++this.#visits;
    this.#engine.stop();
    this.#review.stop();
  }

  #game(actions = this.#study.line ?? this.#study.record.actions) {
    return posted({ ...this.#study.record, play_on: true }, actions);
  }

  #reviewRecord() {
    const { actions } = this.#study.record;
    if (actions.length > 1) this.#review.run(this.#game(actions), this.#engine.engine.value, () => this.#describe());
  }

  /** @param {Partial<Study>} changes */
  async #show(changes, slide = true) {
    const study = Object.assign(this.#study, changes);
    const visit = ++this.#visits;
    this.#engine.stop();
    this.#entry.offer(undefined);
    const game = this.#game(this.#game().actions.slice(0, study.shown));
    const [here, record, line] = await Promise.all(
      [stateOf(game), stateOf(this.#game(study.record.actions)), study.line && stateOf(this.#game())]);
    if (visit !== this.#visits) return;
    remember('analyse', study);
    this.#states = { here, record, line: line ?? record };
    this.#describe();
    await this.#board.show(here, study.below, slide);
    if (visit !== this.#visits || this.node.hidden) return;
    this.#entry.offer(here);
    this.#engine.examine(game, here);
  }

  /** The review's remarks, as far as the line shown follows the record. */
  get #remarks() {
    return this.#review.remarks.slice(0, this.#study.line ? this.#study.fork : undefined);
  }

  #describe() {
    if (!this.#states) return;
    const { here, line: { history }, record: end } = this.#states;
    const { record: { tags }, line, fork } = this.#study;
    const shown = here.history.length;
    const remarks = this.#remarks;
    const players = here.seats.map((seat) => tags[seat]).filter(Boolean).join(' – ');
    this.#title.textContent = [players, tags.Result !== '*' && tags.Result, tags.Event].filter(Boolean).join(' · ');
    this.#status.textContent = standingText(here);
    this.#fen.value = here.fen;
    this.#moves.show(history.map((turn, index) => ({ ...turn, mark: turn.mark || (remarks[index]?.mark ?? '') })), shown);
    this.#review.draw(end, line ? Math.min(shown, fork) : shown);
    const { mark, best } = remarks[shown - 1] ?? {};
    const verdict = mark ? `${history[shown - 1].move} is a ${mark === '??' ? 'blunder' : 'mistake'}; better is ${best}. ` : '';
    const text = verdict + (this.#game().actions[shown - 1]?.comment ?? '') + (line ? ' A side line.' : '');
    if (this.#remark.firstChild?.textContent === text) return;
    this.#remark.replaceChildren(text,
      line ? button('Back to the game', () => this.#show({ line: undefined, shown: this.#study.fork })) : '');
  }

  /**
   * A move at the end of the record extends it, and any other new move begins a side line.
   * @param {string} text
   * @param {boolean} slide
   */
  async #play(text, slide) {
    const study = this.#study;
    const { record, line, fork, shown } = study;
    const { actions } = this.#game();
    const before = actions.slice(0, shown);
    let move;
    try {
      move = (await stateOf(this.#game([...before, { move: text }]))).history[shown].move ?? text;
    } catch (error) {
      await this.#show({}, false);
      return this.#remark.replaceChildren(capitalised(causeOf(error).replace(/^Action \d+: /, '')));
    }
    if (study !== this.#study || shown !== study.shown) return;
    if (move === actions[shown]?.move) return this.#show({ shown: shown + 1 }, slide);
    if (line || shown < actions.length || record.pdn) {
      return this.#show({ line: [...before, { move }], fork: Math.min(shown, line ? fork : shown), shown: shown + 1 }, slide);
    }
    await this.#show({ record: { ...record, actions: [...before, { move }] }, shown: shown + 1 }, slide);
    this.#reviewRecord();
  }

  #edit() {
    if (!this.#states) return;
    this.leave();
    this.#entry.offer(undefined);
    this.#panel.hidden = true;
    this.#editor.open(this.#states.here, this.#study.below, async (game) => {
      if (game) await this.load({ ...game, tags: {} });
      await this.enter();
    });
  }

  /** A game from a file is saved whole, with its variations. Any other gets the review's marks. */
  #save() {
    const { record, line } = this.#study;
    if (record.pdn && !line) return savePdn(record);
    const remarks = this.#remarks;
    const actions = this.#game().actions.map((action, turn) => ({ mark: remarks[turn]?.mark, ...action }));
    const tags = Object.entries(record.tags).filter(([name]) => !line || !['Result', 'Termination'].includes(name));
    return savePdn({ ...this.#game(actions), tags: Object.fromEntries(tags) });
  }
}

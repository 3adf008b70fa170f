import { catalog, stateOf } from '../api.js';
import { Board } from '../board/board.js';
import { MoveEntry } from '../board/entry.js';
import { listen } from '../board/input.js';
import { effectsText } from '../board/layout.js';
import { button, element } from '../dom.js';
import { download } from '../download.js';
import { pinWithBoard } from '../focus.js';
import { causeOf, pdnName, standingText } from '../format.js';
import { notify } from '../notice.js';
import { adviserFor, enginesFor } from '../players.js';
import { stepButtons } from '../steps.js';
import { CollectionPanel } from './collection_panel.js';
import { Editor } from './editor.js';
import { EnginePanel } from './engine_panel.js';
import { Lessons } from './lessons.js';
import { askToLoad } from './load_dialog.js';
import { Notes } from './notes.js';
import { Review } from './review.js';
import { studies, Study } from './study.js';
import { TreeList } from './tree_list.js';
import { Trial } from './trial.js';

export class AnalyseView {
  #board = new Board();
  /** @type {MoveEntry} */
  #entry = new MoveEntry(this.#board, {
    play: (move, slide) => (this.#trying ? this.#trial.play(move, slide) : this.#play(move, slide)),
    explain: (text) => (this.#trying ? this.#trial.explain(text) : this.#remark.replaceChildren(text)),
  });
  /** @type {EnginePanel} */
  #engine = new EnginePanel(this.#board, (move) => this.#play(move), () => this.#show(false));
  #review = new Review((turns) => this.#visit(this.#study.tree.after(turns)));
  #lessons = new Lessons({
    visit: (turns) => this.#visit(this.#study.tree.after(turns)),
    retry: (turns) => {
      this.#study.kept.at = this.#study.tree.after(turns);
      return this.#try();
    },
  });
  #moves = new TreeList((id) => this.#visit(id));
  #notes = new Notes({
    edit: (edit) => this.#change(() => this.#study.edit([edit])),
    travel: (towards) => this.#change(() => this.#study.travel(towards)),
    write: (place, text) => {
      this.#study.write(place, text);
      this.#notes.showHistory(this.#study);
      this.#showTitle();
      this.#moves.show(this.#study.tree, this.#study.kept.at, true);
      this.#describe();
    },
  });
  /** @type {CollectionPanel} */
  #collection = new CollectionPanel({ open: (study, turns, trying) => this.#open(study, turns, trying), play: (move) => this.#play(move) });
  #editor = new Editor(this.#board);
  /** @type {Trial} */
  #trial = new Trial(this.#board, this.#entry, (moves) => {
    this.#trial.stop();
    this.#trial.node.hidden = true;
    delete this.#study.kept.trial;
    return this.#change(() => this.#study.edit(moves.map((play) => ({ play }))));
  }, () => this.#collection.tryNext());
  #title = element('p', { class: 'title' });
  #status = element('p', { class: 'status', role: 'status' });
  #remark = element('p', { class: 'remark', 'aria-live': 'polite' });
  #fen = element('input', { readonly: true, 'aria-label': 'FEN of this position', class: 'fen' });
  /** @type {Study | undefined} */
  #opened;
  /** @type {State | undefined} */
  #here;
  #visits = 0;
  #restored;

  /**
   * @param {Catalog} offered
   * @param {(state: State) => unknown} playFrom
   */
  constructor({ game, games, limits: { pdn_bytes: mostBytes } }, playFrom) {
    this.#restored = this.#restore(game);
    listen(this.#board, () => (this.#editor.node.hidden ? this.#entry : this.#editor));
    const load = () => askToLoad(game === games[0].game ? '' : game, mostBytes, {
      open: (study) => this.#open(study),
      rest: () => this.#engine.stop(),
      collect: (collection) => this.#collection.take(collection),
    }).addEventListener('close', () => this.#trying || this.#show(false));
    const steps = stepButtons((step) => {
      const to = this.#opened?.tree.stepFrom(this.#opened.kept.at, step);
      if (to !== undefined) this.#visit(to);
      return to !== undefined || (step !== 'up' && step !== 'down');
    });
    const actions = element('div', { class: 'buttons actions' },
      button('Load', load), button('Set up', () => this.#edit()), button('Save PDN', () => this.#save()),
      button('Studies', () => studies.browse('Studies', async (item) => this.#open(await Study.fromShelf(item))),
        { title: 'The games that you have pasted, analysed or changed' }),
      button('Flip', () => this.#flip(), { class: 'open-book' }),
      button('Try it', () => this.#try(), { class: 'open-book', title: 'Play this position out against the engine' }),
      button('Play on', () => this.#here && playFrom(this.#here), { class: 'open-book', title: 'Start a game from this position' }));
    const pinned = element('div', { class: 'pinned' }, element('div', { class: 'stage' }, this.#board.node), steps);
    const standing = element('div', { class: 'standing' }, this.#status, this.#remark);
    const findings = element('div', { class: 'findings' }, standing, this.#engine.node);
    this.node = element('section', { class: 'table study', 'aria-label': 'Analyse' }, pinned,
      element('div', { class: 'panel' }, this.#trial.node, findings, this.#moves.node, this.#notes.node,
        element('div', { class: 'row entry' }, this.#entry.node, this.#fen)),
      this.#editor.node,
      element('div', { class: 'panel side' }, this.#title, actions, this.#lessons.node, this.#review.node, this.#collection.node));
    pinWithBoard(pinned, this.#trial.standing, standing);
  }

  /**
   * Takes another game, which enter() shows. Throws, with nothing changed, if the server refuses it.
   * @param {GameRecord} record
   */
  async load(record, below = 0, turns = 0) {
    const [study] = await Promise.all([Study.of(record), this.#restored]);
    Object.assign(study.kept, { below, at: study.tree.after(turns) });
    this.#opened = study.tree.main.length > 0 ? study.adopt() : study;
    this.#trial.node.hidden = true;
  }

  async enter() {
    this.leave();
    const visit = this.#visits;
    this.#editor.node.hidden = true;
    const [offered] = await Promise.all([catalog(), this.#restored]);
    const { tree: { json: { label } }, kept } = this.#study;
    const engines = await enginesFor(offered, label);
    if (visit !== this.#visits) return;
    this.#engine.offer(engines, adviserFor(offered, label), label);
    this.#collection.follow(kept.origin);
    await this.#show(false);
  }

  leave() {
    ++this.#visits;
    this.#entry.offer(undefined);
    for (const part of [this.#engine, this.#review, this.#trial]) part.stop();
  }

  get #study() {
    if (!this.#opened) throw new Error('there is no game yet');
    return this.#opened;
  }

  get #trying() {
    return !this.#trial.node.hidden;
  }

  /** @param {string} game Of the first study, if there was none before. */
  async #restore(game) {
    // The server may have been started again without the game's plugin. The shelf still has it.
    const [last] = await Promise.allSettled([Study.last(), this.#collection.restore()]);
    this.#opened = (last.status === 'fulfilled' && last.value) || await Study.of({ game, rules: {}, fen: '', actions: [], tags: {} });
  }

  /**
   * @param {Study} study
   * @param {number} [turns]
   */
  async #open(study, turns, trying = false) {
    this.#trial.node.hidden = !trying;
    const { json } = study.tree;
    if (turns !== undefined) study.kept.at = study.tree.after(turns);
    if (!study.kept.ticket && json.label === this.#study.tree.json.label) study.kept.below = this.#study.kept.below;
    if (json.warnings?.length) notify(json.warnings.join('. '));
    this.#opened = study;
    await this.enter();
  }

  /** @param {number} id */
  #visit(id) {
    if (this.#notes.node.disabled || this.#trying || !this.#editor.node.hidden) return;
    this.#study.kept.at = id;
    this.#show();
  }

  async #show(slide = true) {
    const visit = ++this.#visits;
    const study = this.#study;
    const { tree, kept: { at, below } } = study;
    const game = tree.gameAt(at);
    study.keep();
    this.#engine.stop();
    this.#entry.offer(undefined);
    this.#showTitle();
    if (this.#trying || study.kept.trial) return this.#try();
    const state = stateOf(game);
    this.#collection.explore(game, state);
    this.#notes.show(study);
    const here = await state;
    if (visit !== this.#visits) return;
    this.#here = here;
    this.#moves.show(tree, at);
    this.#review.run(tree.gameAt(tree.main.at(-1) ?? 0), this.#engine.engine.value, () => this.#describe());
    this.#describe();
    await this.#board.show(here, below, slide);
    if (visit !== this.#visits) return;
    this.#entry.offer(here);
    this.#engine.examine(game, here);
  }

  #showTitle() {
    this.#title.textContent = this.#study.title;
    this.#collection.offerOriginal(this.#study);
  }

  #describe() {
    if (!this.#here) return;
    const { tree, kept: { at } } = this.#study;
    const { remarks } = this.#review;
    const fork = tree.forkOf(at);
    const { mark, best, reason } = (tree.after(fork) === at && remarks[fork - 1]) || {};
    this.#status.replaceChildren(standingText(this.#here), this.#here.opening && element('small', {}, ` · ${this.#here.opening}`));
    this.#fen.value = this.#here.saved_fen;
    this.#moves.addMarks(remarks);
    this.#lessons.show(remarks, this.#here.seats);
    this.#review.draw(this.#here.seats, fork);
    const verdict = mark ? `${tree.nodes[at].move} is a ${mark === '??' ? 'blunder' : 'mistake'}; better is ${best}. ${reason}` : '';
    const text = `${effectsText(this.#here)} ${verdict}`.trim();
    // The review must not wipe out what the person was last told of this position.
    const told = `${this.#visits} ${text}`;
    if (told !== this.#remark.dataset.told) this.#remark.replaceChildren(text);
    this.#remark.dataset.told = told;
  }

  /**
   * A change renumbers the nodes, so nothing else is taken until it is done.
   * @param {() => Promise<unknown>} change
   */
  async #change(change, slide = false) {
    if (this.#notes.node.disabled) return;
    const focused = document.activeElement;
    this.#notes.node.disabled = true;
    const refusal = await change().then(() => '', causeOf);
    this.#notes.node.disabled = false;
    if (focused instanceof HTMLElement && this.#notes.node.contains(focused)) focused.focus();
    await this.#show(slide);
    if (refusal) this.#remark.replaceChildren(refusal);
  }

  /** @param {string} move */
  #play(move, slide = true) {
    return this.#change(() => this.#study.edit([{ play: move }]), slide);
  }

  #flip() {
    const { kept } = this.#study;
    kept.below = (kept.below + 1) % (this.#here?.seats.length ?? 2);
    this.#show(false);
  }

  #try() {
    this.leave();
    this.#collection.hideMoves();
    return this.#trial.open(this.#study, this.#engine.engine.value, this.#collection.hasEntryAfter(this.#study));
  }

  async #edit() {
    if (!this.#opened) return;
    const here = await stateOf(this.#opened.tree.gameAt(this.#opened.kept.at));
    this.leave();
    this.#trial.node.hidden = true;
    this.#editor.open(here, this.#study.kept.below, async (game) => {
      if (!game) return this.enter();
      const study = await Study.of({ ...game, tags: {} });
      if (study.tree.json.fen) study.adopt();
      await this.#open(study);
    });
  }

  async #save() {
    if (this.#collection.isAllOf(this.#study)) return this.#collection.save();
    download(pdnName(this.#study.tree.name), await this.#study.pdn(this.#review.remarks));
  }
}

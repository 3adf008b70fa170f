import { conclusion, posted, stateOf } from '../api.js';
import { Board } from '../board/board.js';
import { MoveEntry } from '../board/entry.js';
import { listen } from '../board/input.js';
import { effectsText } from '../board/layout.js';
import { button, element } from '../dom.js';
import { download, pdnOf } from '../download.js';
import { pinWithBoard, reveal } from '../focus.js';
import { causeOf, pdnName, standingText } from '../format.js';
import { recall } from '../memory.js';
import { MoveList } from '../move_list.js';
import { notify } from '../notice.js';
import { adviserFor, HUMAN } from '../players.js';
import { Director, dropLoneGames, takenUp, unfinishedGames } from './director.js';
import { Narrator } from './narrator.js';
import { nameAt, SeatList } from './seats.js';
import { Series } from './series.js';
import { substitution } from './substitute.js';
import { askTerms } from './terms_dialog.js';

/**
 * A person against one engine in every other seat.
 * @param {Partial<Variant>} variant
 * @param {string} player
 * @param {string} level
 * @returns {Terms}
 */
export function termsAgainst({ game = '', rules = {}, seat_count: seats = 2 }, player, level) {
  const participants = Array.from({ length: seats },
    (_, seat) => ({ player: seat === 0 ? HUMAN : player, level, name: '' }));
  return { game, rules, fen: '', table: {}, participants, randomOpening: false, byLot: false };
}

export class PlayView {
  #board = new Board();
  #entry = new MoveEntry(this.#board, {
    play: (move, slide) => this.#game.act({ move, seconds: this.#game.series.elapsed }, slide),
    explain: (text) => this.#say(text),
    touch: (cell) => {
      const bound = (this.#game.series.kept.terms.table.touch_move ?? 'off') !== 'off';
      if (bound && !this.#game.state.touched) this.#game.act({ touch: cell });
    },
  });
  #moves = new MoveList((turns) => this.#visit(turns));
  #status = element('p', { class: 'status', role: 'status' });
  #remark = element('p', { class: 'remark', 'aria-live': 'polite' });
  #buttons = {
    undo: button('Undo', () => this.#game.undo()),
    hint: button('Hint', () => this.#hint()),
    draw: button('Offer draw', () => this.#offerDraw()),
    resign: button('Resign', () => this.#resign()),
    pause: button('Pause', () => this.#togglePause()),
    rematch: button('Rematch', async () => this.#open(await this.#game.series.rematch(this.#game.state)),
      { class: 'primary' }),
  };
  /** @type {Director | undefined} */
  #director;
  #visits = 0;
  /** @type {Game | undefined} The game up to an earlier position, while that is on the board. */
  #earlier;
  #narrator = new Narrator();
  #seats = new SeatList();
  #catalog;

  /**
   * @param {Catalog} catalog
   * @param {(record: GameRecord, below: number) => unknown} analyse
   */
  constructor(catalog, analyse) {
    this.#catalog = catalog;
    listen(this.#board, () => this.#entry);
    const pinned = element('div', { class: 'pinned' }, element('div', { class: 'stage' }, this.#board.node), this.#moves.steps);
    const standing = element('div', { class: 'standing' }, this.#status, this.#remark);
    this.node = element('section', { class: 'table', 'aria-label': 'Play' }, pinned,
      element('div', { class: 'panel' }, standing, this.#seats.node,
        element('div', { class: 'buttons' }, ...Object.values(this.#buttons), button('Flip', () => this.#flip())),
        this.#moves.node, this.#entry.node,
        element('div', { class: 'buttons' }, button('New game', () => this.#ask({ fen: '' }), { class: 'primary' }),
          button('Analyse game', () => analyse(this.#record, this.#game.series.below)),
          button('Save PDN', () => this.#save()), button('Unfinished games', () => this.#browse()))));
    pinWithBoard(pinned, standing, this.#seats.node);
  }

  /** Takes up this tab's game, or starts one against the server's opponent. */
  async restore() {
    const kept = recall('play');
    const { opponent, runs, models, games } = this.#catalog;
    if (kept && games.some(({ game }) => game === kept.terms.game)) return this.#open(new Series(kept));
    const source = [...runs, ...models].find(({ id }) => id === opponent);
    await this.start(source ? termsAgainst(source, opponent, 'casual') : this.#firstTerms);
    this.#offerLatest();
  }

  /** @param {Terms} terms */
  async start(terms) {
    const left = this.#director;
    await this.#open(await Series.begin(terms));
    if (left?.series.kept.mayGoOn) dropLoneGames();
    if (left?.state.result === '*' && left.series.undone(left.state)) this.#offerLatest();
  }

  /**
   * Asks for the terms of a game from a position, in which the person has the move.
   * @param {State} state
   * @param {() => void} started
   */
  askToPlayOn({ game, rules, saved_fen: fen, mover, seats }, started) {
    const { participants: earlier } = this.#terms;
    const person = earlier.find(({ player }) => player === HUMAN) ?? { ...earlier[0], player: HUMAN };
    const rival = earlier.find((each) => each !== person) ?? person;
    return this.#ask({ game, rules, fen, byLot: false, participants: seats.map((_, seat) => (seat === mover ? person : rival)) }, started);
  }

  /** @param {Partial<Terms>} changes To the last terms, as the dialog first shows them. */
  #ask(changes, started = () => {}) {
    return askTerms({ ...this.#terms, ...changes }, (terms) => this.start(terms).then(started));
  }

  #offerLatest() {
    const [latest] = unfinishedGames.items;
    const label = latest?.value.mayGoOn || latest?.value.played > 0 ? 'Back to the series' : 'Back to the unfinished game';
    if (latest) this.#say('', button(label, () => this.#open(takenUp(latest)), { title: latest.title }));
  }

  async #save() {
    const { series, state: { game, seats } } = this.#game;
    download(pdnName(`${game} ${seats.map((_, seat) => nameAt(series, seat)).join(' v ')}`), await pdnOf(this.#record));
  }

  #browse() {
    const ended = this.#director?.series.kept.mayGoOn && this.#director.series.kept.ticket?.id;
    unfinishedGames.browse('Unfinished games', (item) => this.#open(takenUp(item)), unfinishedGames.items.filter(({ id }) => id !== ended));
  }

  get #terms() {
    return this.#director?.series.kept.terms ?? this.#firstTerms;
  }

  get #firstTerms() {
    const variant = this.#catalog.games.find(({ game }) => game === this.#catalog.game) ?? this.#catalog.games[0];
    return termsAgainst(variant, adviserFor(this.#catalog, variant.label), 'casual');
  }

  get #game() {
    if (!this.#director) throw new Error('there is no game yet');
    return this.#director;
  }

  /** Who is pressing the buttons: the mover if that is a person, else the first person. */
  get #person() {
    const { series: { people }, state: { mover } } = this.#game;
    return people.includes(mover) ? mover : people[0];
  }

  /** @returns {GameRecord} */
  get #record() {
    const { series, state } = this.#game;
    const names = state.seats.map((name, seat) => [name, nameAt(series, seat)]);
    const actions = state.history.map(({ move, saved_fen: fen }) => (move === null ? { set_up: fen } : { move }));
    const ending = state.ending ? { Termination: state.ending } : {};
    const tags = { ...Object.fromEntries(names), Result: state.result, ...ending };
    return { ...series.game, table: undefined, actions, tags };
  }

  /** @param {Series} series */
  async #open(series) {
    const state = await stateOf(series.game);
    this.#director?.stop();
    this.#narrator = new Narrator();
    this.#director = new Director(series, state, {
      show: (shown, slide) => this.#show(shown, slide),
      touched: (shown) => this.#entry.offer(shown, true),
      vacancy: async (participant, cause) => this.#say(await substitution(participant, cause, state.label, () => this.#game.proceed())),
      stall: (cause) => this.#say(cause, this.#person === this.#game.state.mover && !this.#game.state.by_chance
        ? '' : button('Try again', () => this.#game.proceed())),
    });
    this.#director.proceed();
  }

  /**
   * @param {State} state
   * @param {boolean} slide
   */
  async #show(state, slide) {
    const { series } = this.#game;
    const visit = ++this.#visits;
    this.#earlier = undefined;
    const [over, { people }] = [state.result !== '*', series];
    const { undo, hint, draw, resign, pause, rematch } = this.#buttons;
    undo.hidden = people.length === 0;
    undo.disabled = !series.undone(state);
    hint.hidden = over || people.length === 0;
    hint.disabled = state.by_chance || !people.includes(state.mover);
    draw.hidden = resign.hidden = hint.hidden || series.seats > 2;
    draw.disabled = hint.disabled;
    pause.hidden = over || people.length > 0;
    pause.textContent = series.kept.paused ? 'Resume' : 'Pause';
    const ended = over && rematch.hidden;
    rematch.hidden = !over;
    this.#status.textContent = standingText(state);
    this.#seats.show(series, state);
    this.#moves.show(state.history, state.history.length);
    this.#say(this.#narrator.tell(series, state));
    this.#entry.offer(undefined);
    if (ended) reveal(rematch);
    await this.#board.show(state, series.below, slide);
    if (visit === this.#visits && !state.by_chance && people.includes(state.mover)) this.#entry.offer(state);
  }

  /** @param {(Node | string)[]} parts */
  #say(...parts) {
    this.#remark.replaceChildren(...parts);
  }

  /** @param {number} turns */
  async #visit(turns) {
    const { series, state } = this.#game;
    if (turns === state.history.length) return this.#show(state, true);
    const visit = ++this.#visits;
    this.#entry.offer(undefined);
    const game = posted(series.game, series.kept.actions.slice(0, state.history[turns].action));
    const earlier = await stateOf(game);
    if (visit !== this.#visits) return;
    this.#earlier = game;
    Object.assign(this.#buttons.hint, { hidden: series.people.length === 0, disabled: earlier.by_chance });
    this.#moves.show(state.history, turns);
    this.#sayOfEarlier(`An earlier position. ${effectsText(earlier)}`);
    this.#board.show(earlier, series.below);
  }

  /** @param {string} text */
  #sayOfEarlier(text) {
    this.#say(text, button('Back to the game', () => this.#show(this.#game.state, false)));
  }

  #flip() {
    this.#game.series.kept.turned += 1;
    this.#game.keep();
    this.#show(this.#game.state, false);
  }

  #togglePause() {
    const { kept } = this.#game.series;
    kept.paused = !kept.paused;
    kept.turnStarted = Date.now();
    this.#game.proceed();
  }

  /**
   * A search for the position on the board. Undefined if another is shown first, or it fails.
   * @param {string} route
   * @param {object} question
   */
  async #consult(route, question) {
    const { series, signal } = this.#game;
    const visit = this.#visits;
    this.#say('Thinking…');
    const answer = await conclusion(route, { ...series.game, ...question }, signal).catch((error) => {
      if (!signal.aborted) notify(causeOf(error));
    });
    return visit === this.#visits ? answer : undefined;
  }

  async #hint() {
    const player = adviserFor(this.#catalog, this.#game.state.label);
    /** @type {Thought | undefined} */
    const best = await this.#consult('move', { ...this.#earlier, player, seconds: 0.4 });
    if (!best) return;
    this.#board.arrows([{ route: best.route, kind: 'hint', weight: 1 }]);
    if (this.#earlier) this.#sayOfEarlier(`Hint for this earlier position: ${best.move}`);
    else this.#say(`Hint: ${best.move}`);
  }

  async #offerDraw() {
    const { series, state } = this.#game;
    const seat = 1 - this.#person;
    const { player } = series.at(seat);
    if (player === HUMAN) return this.#confirm(`${state.seats[seat]}, is it a draw?`, [['Accept', { draw: true }]]);
    const answer = await this.#consult('draw', { player, seat });
    if (answer?.accepts) this.#game.act({ draw: true });
    else if (answer) this.#say(`${state.seats[seat]} declines the draw.`);
  }

  /** The page cannot know which of two people has pressed the button. */
  #resign() {
    const { series: { people }, state: { seats } } = this.#game;
    if (people.length === 1) this.#confirm(`Give up this game as ${seats[people[0]]}?`, [['Yes, resign', { resign: people[0] }]]);
    else this.#confirm('Who resigns?', people.map((seat) => [`${seats[seat]} resigns`, { resign: seat }]));
  }

  /**
   * @param {string} question
   * @param {[string, Action][]} answers Beside No.
   */
  #confirm(question, answers) {
    const no = button('No', () => this.#say(''));
    this.#say(question, ...answers.map(([label, action]) => button(label, () => this.#game.act(action))), no);
    no.focus();
  }
}

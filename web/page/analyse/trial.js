import { conclusion, posted, stateOf } from '../api.js';
import { effectsText } from '../board/layout.js';
import { button, element } from '../dom.js';
import { reveal } from '../focus.js';
import { causeOf, objectionOf, shareOf, standingText } from '../format.js';

const SECONDS = 0.8;
/** Where nothing is proven, a slip gives away so much of the expected score, and leaves less than its goal needs. */
const SLIP = 0.15;
const NEEDED = { win: 0.75, draw: 0.3 };

/** @typedef {'win' | 'draw'} Goal */
/** @typedef {{share: number, proven: boolean, move?: string, route?: string[]}} Verdict For the person, with the mover's best move. */
/** @typedef {{seat: number, stated?: Goal, moves: {move: string, own: boolean}[]}} Progress Enough to take a trial up again. */

/**
 * What a move has thrown away, if anything.
 * @param {Goal} goal
 * @param {Verdict} before
 * @param {Verdict} after
 */
function slipText(goal, before, after) {
  const alreadyGone = before.proven && before.share < NEEDED[goal];
  if (alreadyGone || after.share >= NEEDED[goal] || (!after.proven && before.share - after.share < SLIP)) return '';
  const certain = after.proven ? `: it is now a ${after.share > 0 ? 'draw' : 'loss'}` : '';
  return `${after.proven ? 'lets' : 'probably lets'} the ${goal} slip${certain}.`;
}

/** A position played out against the engine, which hides its analysis and says when the goal is gone. */
export class Trial {
  #task = element('h2');
  #status = element('p', { class: 'status', role: 'status' });
  #remark = element('p', { class: 'remark', 'aria-live': 'polite' });
  /** What has to stay in view. */
  standing = element('div', { class: 'attempt' }, this.#task, this.#status, this.#remark);
  #text = element('p', { class: 'prose' });
  #played = element('p', { class: 'aside' });
  #back = button('Take back', () => this.#takeBack());
  #turn = new AbortController();
  /** @type {Game} */
  #start = { game: '', rules: {}, fen: '', actions: [] };
  /** @type {Progress['moves']} */
  #moves = [];
  #keep = () => {};
  /** @type {Goal | undefined} */
  #stated;
  /** @type {Goal} */
  #goal = 'win';
  /** @type {Promise<Verdict> | undefined} Of the position in which the person is to move. */
  #before;
  #seat = 0;
  #player = '';
  #board;
  #entry;
  #next;

  /**
   * @param {import('../board/board.js').Board} board
   * @param {import('../board/entry.js').MoveEntry} entry
   * @param {(moves: string[]) => unknown} done With the moves to add to the study.
   * @param {() => unknown} next Goes on to the next problem of the file.
   */
  constructor(board, entry, done, next) {
    this.#next = button('Next problem', next);
    this.#board = board;
    this.#entry = entry;
    this.node = element('div', { class: 'trial', hidden: true }, this.standing, this.#text, this.#played,
      element('div', { class: 'buttons' }, this.#back, button('Hint', () => this.#hint()),
        button('Change sides', async () => this.#begin((this.#seat + 1) % (await stateOf(this.#start)).seats.length))),
      element('div', { class: 'buttons' }, button('Stop', () => done([])),
        button('Stop and keep the moves', () => done(this.#moves.map(({ move }) => move))), this.#next));
  }

  /**
   * The person has the side that the record says wins, and else the side to move.
   * @param {import('./study.js').Study} study It keeps the progress.
   * @param {string} player
   * @param {boolean} hasNext
   */
  async open(study, player, hasNext) {
    const { tree, kept } = study;
    [this.#start, this.#player] = [tree.gameAt(kept.at), player];
    this.node.hidden = false;
    this.#next.hidden = !hasNext || !tree.json.fen;
    // Only what stands before the first move: a later comment may give the answer away.
    const texts = kept.at === 0 ? [tree.json.prose, tree.nodes[0].comment, tree.nodes[tree.main[0]]?.preface] : [];
    this.#text.textContent = texts.filter(Boolean).join('\n');
    reveal(this.node);
    // A record's result is that of its first position only where it was set up as a problem.
    const { winner = null, drawn = false } = kept.at === 0 && tree.json.fen ? tree.json : {};
    const { seat, stated, moves } = kept.trial ??
      { seat: winner ?? (await stateOf(this.#start)).mover, stated: winner !== null ? 'win' : drawn ? 'draw' : undefined };
    this.#keep = () => {
      kept.trial = { seat: this.#seat, stated: this.#stated, moves: this.#moves };
      study.keep();
    };
    await this.#begin(seat, stated, moves);
    reveal(this.node); // the task has taken room under the board
  }

  stop() {
    this.#turn.abort();
  }

  /** @param {string} text */
  explain(text) {
    this.#remark.replaceChildren(text);
  }

  /**
   * @param {string} text
   * @param {boolean} slide
   */
  async play(text, slide) {
    const before = this.#before;
    const state = await stateOf(this.#game, [...this.#game.actions, { move: text }]).catch((error) => {
      this.#proceed(false).then(() => this.explain(objectionOf(error)));
    });
    if (!state || before !== this.#before) return;
    const move = state.history.at(-1)?.move ?? text;
    this.#moves.push({ move, own: true });
    await this.#attempt(async (signal) => {
      await this.#show(state, slide);
      const [was, now] = await Promise.all([before?.catch(() => this.#judge(this.#gameAfter(-1), signal)), this.#judge(this.#game, signal)]);
      const slip = was && was.move !== move ? slipText(this.#goal, was, now) : '';
      if (!slip) return this.#proceed(true, now);
      this.#remark.replaceChildren(element('strong', { class: 'problem' }, `${move} ${slip}`), ` Better is ${was?.move}.`,
        state.result === '*' ? button('Play on anyway', () => this.#proceed(true, now)) : '');
    }, false);
  }

  get #game() {
    return this.#gameAfter(this.#moves.length);
  }

  /** @param {number} count Of the moves. A negative one leaves out the last. */
  #gameAfter(count) {
    return posted(this.#start, [...this.#start.actions, ...this.#moves.slice(0, count).map(({ move }) => ({ move }))]);
  }

  /**
   * Runs a step, in place of the one before unless it goes on with that one's search.
   * @param {(signal: AbortSignal) => Promise<unknown>} step
   */
  async #attempt(step, afresh = true) {
    if (afresh) this.stop();
    const { signal } = afresh ? (this.#turn = new AbortController()) : this.#turn;
    this.#entry.offer(undefined);
    await step(signal).catch((error) => signal.aborted || this.explain(causeOf(error)));
  }

  /**
   * @param {number} seat
   * @param {Goal} [stated]
   * @param {Progress['moves']} moves Those already made.
   */
  #begin(seat, stated, moves = []) {
    [this.#seat, this.#stated, this.#moves] = [seat, stated, moves];
    return this.#attempt(async (signal) => {
      const state = await stateOf(this.#game);
      signal.throwIfAborted();
      this.#task.textContent = 'Thinking…';
      await this.#show(state, false);
      const verdict = await this.#judge(this.#start, signal);
      const seen = verdict.share >= NEEDED.win ? 'win' : 'draw';
      this.#goal = verdict.proven ? seen : stated ?? seen;
      const lost = verdict.proven && verdict.share === 0;
      this.#task.textContent = `You have ${state.seats[seat]}. ${lost ? 'It is lost: hold out.' : this.#goal === 'win' ? 'Find the win.' : 'Hold the draw.'}`;
      await this.#proceed(false, moves.length === 0 ? verdict : undefined);
      if (stated && stated !== this.#goal) this.explain(`The record has it as a ${stated}, which is not what the engine proves.`);
    });
  }

  /**
   * Lets the engine move until it is the person's turn.
   * @param {boolean} slide
   * @param {Verdict} [known] Of the present position.
   */
  #proceed(slide, known) {
    return this.#attempt(async (signal) => {
      let [state, verdict] = [await stateOf(this.#game), known];
      while (state.result === '*' && (state.by_chance || state.mover !== this.#seat)) {
        const { move = '' } = verdict ?? await this.#judge(this.#game, signal);
        signal.throwIfAborted();
        this.#moves.push({ move, own: false });
        [state, verdict] = [await stateOf(this.#game), undefined];
        if (state.mover !== this.#seat) await this.#show(state, true);
      }
      signal.throwIfAborted();
      await this.#show(state, slide);
      signal.throwIfAborted();
      if (state.result !== '*') {
        const reached = state.winner === this.#seat || (state.winner === null && this.#goal === 'draw');
        return this.explain(reached ? 'Solved.' : 'Not solved.');
      }
      this.#before = verdict ? Promise.resolve(verdict) : this.#judge(this.#game, signal);
      this.#before.catch(() => {}); // play() asks again
      this.#entry.offer(state);
    });
  }

  /**
   * @param {State} state
   * @param {boolean} slide
   */
  #show(state, slide) {
    if (!this.node.hidden) this.#keep();
    this.#status.textContent = standingText(state);
    this.#played.textContent = this.#moves.map(({ move }) => move).join(' ');
    this.#back.disabled = !this.#moves.some(({ own }) => own);
    this.explain(effectsText(state));
    return this.#board.show(state, this.#seat, slide);
  }

  /**
   * @param {Game} game
   * @param {AbortSignal} signal
   * @returns {Promise<Verdict>}
   */
  async #judge(game, signal) {
    const { result, winner } = await stateOf(game);
    if (result !== '*') return { share: winner === null ? 0.5 : Number(winner === this.#seat), proven: true };
    /** @type {Analysis} */
    const { lines: [{ move, route, best_play: value, proven }] } =
      await conclusion('analyse', { ...game, player: this.#player, lines: 1, seconds: SECONDS }, signal);
    return { share: value ? shareOf(value, this.#seat) : 0.5, proven, move, route };
  }

  #takeBack() {
    this.#moves.length = this.#moves.findLastIndex(({ own }) => own);
    return this.#proceed(false);
  }

  async #hint() {
    const asked = this.#before;
    const { move, route = [] } = await asked ?? {};
    if (!move || asked !== this.#before || this.#board.node.dataset.open !== 'true') return;
    this.#board.arrows([{ route, kind: 'hint', weight: 1 }]);
    this.explain(`Hint: ${move}`);
  }
}

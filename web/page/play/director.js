import { conclusion, Refusal, stateOf } from '../api.js';
import { animates, pause } from '../dom.js';
import { causeOf, counted, objectionOf } from '../format.js';
import { recall, remember } from '../memory.js';
import { engineName, HUMAN } from '../players.js';
import { Shelf } from '../shelf.js';
import { Series } from './series.js';

/** An instant answer is hard to follow. */
const ENGINE_MILLISECONDS = 350;
const CLOCK_NOTE_MILLISECONDS = 200;

/**
 * @typedef {object} Stage
 * @property {(state: State, slide: boolean) => Promise<void>} show
 * @property {(state: State) => void} touched
 * @property {(cause: string) => void} stall A move could not be made.
 * @property {(participant: Participant, cause: string) => unknown} vacancy An engine’s model is gone.
 */

/** @type {Shelf<import('./series.js').Kept>} */
export const unfinishedGames = new Shelf('game');

/**
 * Takes the single games that have ended off the shelf.
 * @param {import('../shelf.js').Ticket} [spared]
 */
export function dropLoneGames(spared) {
  for (const item of unfinishedGames.items) {
    if (item.value.mayGoOn && item.id !== spared?.id) unfinishedGames.remove(item);
  }
}

/**
 * The series of an item of the shelf, with as much of its turn spent as when it was left.
 * @param {import('../shelf.js').Ticket & {time: number, value: import('./series.js').Kept}} item
 */
export function takenUp({ id, revision, time, value }) {
  const seen = Math.max(time, recall('clocks', true)?.[id] ?? 0);
  return new Series({ ...value, ticket: { id, revision }, turnStarted: Date.now() - (seen - value.turnStarted) });
}

/**
 * A tab may be closed without a word, so it keeps noting when a game's clock last ran.
 * @param {import('../shelf.js').Ticket | undefined} ticket
 */
function noteClock(ticket) {
  const others = Object.entries(recall('clocks', true) ?? {}).filter(([id]) => unfinishedGames.has(id));
  if (ticket) remember('clocks', { ...Object.fromEntries(others), [ticket.id]: Date.now() }, true);
}

/** Runs a game: puts each action to the server, keeps it if it stands, and starts the next turn. */
export class Director {
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #turn = new AbortController();
  #stage;

  /**
   * @param {import('./series.js').Series} series
   * @param {State} state
   * @param {Stage} stage
   */
  constructor(series, state, stage) {
    this.series = series;
    this.state = state;
    this.#stage = stage;
  }

  /** Aborted when the turn ends. */
  get signal() {
    return this.#turn.signal;
  }

  stop() {
    this.#turn.abort();
  }

  /**
   * A game that a person has moved in stays on the shelf until it ends, and a series for good. One
   * that has just ended may be the first of a series, so the latest such stays too.
   */
  keep() {
    const { series, series: { kept }, state } = this;
    const over = state.result !== '*';
    series.count(state);
    kept.mayGoOn = over && kept.played === 0;
    if (kept.played > 0 || series.undone(state)) {
      const names = state.seats.map((_, seat) => series.at(seat))
        .map(({ player, name }) => (player === HUMAN ? name || 'Person' : engineName(player)));
      const points = state.seats.map((_, seat) => Number(series.pointsOf(seat, state).toFixed(2))).join('–');
      const facts = [over || kept.played > 0 ? `series at ${points}` : '', over ? '' : counted(state.history.length, 'ply', 'plies')];
      kept.ticket = unfinishedGames.put(kept.ticket, [names.join(' – '), state.game, ...facts].filter(Boolean).join(' · '), kept);
      if (kept.mayGoOn) dropLoneGames(kept.ticket);
    } else {
      unfinishedGames.remove(kept.ticket);
    }
    remember('play', kept);
  }

  /** Shows the state, and sets off the clock or the engine. */
  async proceed(slide = false) {
    this.stop();
    const { signal } = (this.#turn = new AbortController());
    const { series, state } = this;
    this.keep();
    const shown = this.#stage.show(state, slide);
    if (state.result !== '*') return;
    if (state.by_chance || series.at(state.mover).player !== HUMAN) {
      if (!series.kept.paused) await this.#engineTurn(shown, signal);
    } else if (state.allowance !== null) {
      const left = Math.min(1000 * (state.allowance - series.elapsed), 2 ** 31 - 1);
      const flag = setTimeout(() => this.act({ timeout: true }), left);
      const notes = setInterval(() => noteClock(series.kept.ticket), CLOCK_NOTE_MILLISECONDS);
      signal.addEventListener('abort', () => [flag, notes].forEach(clearTimeout));
    }
  }

  /** @param {Action} action */
  act(action, slide = true) {
    return this.#revise(() => [...this.series.kept.actions, action], slide, action.touch !== undefined);
  }

  undo() {
    return this.#revise(() => this.series.undone(this.state), false, false);
  }

  /**
   * Changes wait for one another, and one that was meant for a turn that has ended is dropped.
   * @param {() => Action[] | undefined} revised
   * @param {boolean} slide
   * @param {boolean} sameTurn
   */
  #revise(revised, slide, sameTurn) {
    const { signal } = this;
    this.#queue = this.#queue.then(async () => {
      const actions = revised();
      if (signal.aborted || !actions) return;
      try {
        const state = await stateOf(this.series.game, actions);
        if (signal.aborted) return;
        this.state = state;
      } catch (error) {
        this.#stage.show(this.state, false);
        return this.#stage.stall(objectionOf(error));
      }
      this.series.kept.actions = actions;
      if (sameTurn) {
        this.keep();
        return this.#stage.touched(this.state);
      }
      this.series.kept.turnStarted = Date.now();
      this.proceed(slide);
    });
    return this.#queue;
  }

  /**
   * @param {Promise<void>} shown
   * @param {AbortSignal} signal
   */
  async #engineTurn(shown, signal) {
    const participant = this.series.at(this.state.mover);
    // Any player's move is a fair roll where chance decides.
    const [player, level] = this.state.by_chance ? ['random'] : [participant.player, this.series.levelOf(participant)];
    try {
      /** @type {[Thought, unknown]} */
      const [{ move, seconds }] = await Promise.all([
        conclusion('move', { ...this.series.game, player, level }, signal),
        shown.then(() => animates() && pause(ENGINE_MILLISECONDS)),
      ]);
      if (!signal.aborted) await this.act({ move, seconds, engine: true });
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof Refusal && [404, 422].includes(error.status)) this.#stage.vacancy(participant, causeOf(error));
      else this.#stage.stall(causeOf(error));
    }
  }
}

import { stateOf } from '../api.js';
import { Board } from '../board/board.js';
import { animates, button, element } from '../dom.js';
import { stepButtons, turnsAfter } from '../steps.js';

const MOVE_MILLISECONDS = 700;
/** How many of those the last position stays for. */
const REST = 4;

/**
 * @param {string} result One figure for each seat.
 * @param {string[]} seats
 */
function endText(result, seats) {
  const points = result.split('-');
  if (result === '*') return 'It was stopped before its end.';
  return new Set(points).size === 1 ? 'It ends in a draw.' : `${seats[points.findIndex((figure) => figure !== '0')]} wins it.`;
}

/** Plays through a self-play game, and then through whichever is the latest. */
export class Replay {
  /** @type {GameRecord | null} */
  latest = null;
  /** @type {GameRecord | null} */
  #game = null;
  #shown = 0;
  #playing = animates();
  #board = new Board();
  #caption = element('p', { class: 'aside' });
  #toggle = button('', () => this.#setPlaying(!this.#playing));
  #busy = false;
  #heading = element('h2');

  /** @param {(record: GameRecord, turns: number) => unknown} analyse */
  constructor(analyse) {
    this.#board.node.inert = true;
    this.#setPlaying(this.#playing);
    this.node = element('div', { class: 'card replay', hidden: true, tabindex: -1 }, this.#heading,
      element('div', { class: 'stage' }, this.#board.node), stepButtons((step) => this.#take(step), '.replay'), this.#caption,
      element('div', { class: 'buttons' }, this.#toggle, button('Analyse game', () => this.#game && analyse(this.#game, this.#shown))));
    // A failure here shows anyway, when the curves are next fetched.
    setInterval(() => this.#playing && !this.#busy && this.node.offsetParent && this.#step().catch(() => {}), MOVE_MILLISECONDS);
  }

  /**
   * @param {GameRecord | null} game
   * @param {string} run Its name.
   * @param {boolean} atOnce Whether to drop the game that is showing.
   */
  async offer(game, run, atOnce) {
    this.#heading.textContent = `A recent self-play game of ${run}`;
    this.latest = game;
    if (!atOnce && this.#game) return;
    this.#game = null;
    this.node.hidden = game === null;
    await this.#step();
  }

  /** @param {boolean} playing */
  #setPlaying(playing) {
    this.#playing = playing;
    this.#toggle.textContent = playing ? 'Pause' : 'Replay';
  }

  /** @param {import('../steps.js').Step} step */
  #take(step) {
    const length = this.#game?.actions.length ?? 0;
    const wanted = turnsAfter(step, Math.min(this.#shown, length), length);
    if (wanted === undefined) return false;
    this.#setPlaying(false);
    this.#shown = wanted;
    this.#show();
    return true;
  }

  async #step() {
    if (!this.#game || ++this.#shown > this.#game.actions.length + REST) [this.#game, this.#shown] = [this.latest, 0];
    this.#busy = true;
    await this.#show().finally(() => (this.#busy = false));
  }

  async #show() {
    const [game, shown] = [this.#game, this.#shown];
    if (!game || shown > game.actions.length) return;
    const state = await stateOf({ ...game, play_on: true }, game.actions.slice(0, shown));
    if (game !== this.#game || shown !== this.#shown) return;
    this.#caption.textContent = `Ply ${shown} of ${game.actions.length}. The first few are random. ${endText(game.tags.Result ?? '*', state.seats)}`;
    await this.#board.show(state, 0);
  }
}

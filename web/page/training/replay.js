import { stateOf } from '../api.js';
import { Board } from '../board/board.js';
import { animates, button, element } from '../dom.js';

const MOVE_MILLISECONDS = 700;
/** How many of those the last position stays for. */
const REST = 4;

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
  #toggle = button(this.#playing ? 'Pause' : 'Replay', () => {
    this.#playing = !this.#playing;
    this.#toggle.textContent = this.#playing ? 'Pause' : 'Replay';
  });

  /** @param {(record: GameRecord) => unknown} analyse */
  constructor(analyse) {
    this.#board.node.inert = true;
    this.node = element('div', { class: 'card replay', hidden: true }, element('h2', {}, 'A recent self-play game'),
      element('div', { class: 'stage' }, this.#board.node), this.#caption,
      element('div', { class: 'buttons' }, this.#toggle, button('Analyse game', () => this.#game && analyse(this.#game))));
    // A failure here shows anyway, when the curves are next fetched.
    setInterval(() => this.#playing && this.node.offsetParent && this.#step().catch(() => {}), MOVE_MILLISECONDS);
  }

  /**
   * @param {GameRecord | null} game
   * @param {boolean} atOnce Whether to drop the game that is showing.
   */
  async offer(game, atOnce) {
    this.latest = game;
    if (!atOnce && this.#game) return;
    this.#game = null;
    this.node.hidden = game === null;
    await this.#step();
  }

  async #step() {
    if (!this.#game || ++this.#shown > this.#game.actions.length + REST) [this.#game, this.#shown] = [this.latest, 0];
    const game = this.#game;
    if (!game || this.#shown > game.actions.length) return;
    const state = await stateOf({ ...game, play_on: true }, game.actions.slice(0, this.#shown));
    if (game !== this.#game) return;
    this.#caption.textContent = `Ply ${state.history.length} of ${game.actions.length}. The first few are random.`;
    await this.#board.show(state, 0);
  }
}

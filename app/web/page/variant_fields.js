import { element, field, menu } from './dom.js';

const GAMES = [['checkers', 'Checkers'], ['kalah', 'Kalah'], ['chinese-checkers', 'Chinese checkers']];

/** @type {Record<string, {key: string, label: string, usual: string, options: string[][]}[]>} */
const OPTIONS = {
  checkers: [],
  kalah: [
    { key: 'stones', label: 'Stones', usual: '4', options: [['3'], ['4'], ['5'], ['6']] },
    {
      key: 'capture', label: 'Capture', usual: 'empty',
      options: [['empty', 'Always'], ['standard', 'Only with stones opposite']],
    },
  ],
  'chinese-checkers': [{ key: 'players', label: 'Players', usual: '2', options: [['2'], ['3'], ['4'], ['6']] }],
};

/** Menus for a game and its options. */
export class VariantFields {
  /** @type {[string, HTMLSelectElement][]} */
  #options = [];
  #game;

  /**
   * @param {{game: string, rules: Record<string, string>}} earlier
   * @param {() => unknown} changed
   */
  constructor(earlier, changed) {
    this.#game = menu(GAMES, earlier.game);
    const gameField = field('Game', this.#game);
    this.node = element('div', { class: 'row' }, gameField);
    const fit = () => {
      while (gameField.nextSibling) gameField.nextSibling.remove();
      this.#options = OPTIONS[this.#game.value].map(({ key, label, usual, options }) => {
        const control = menu(options, earlier.rules[key] ?? usual);
        this.node.append(field(label, control));
        return [key, control];
      });
    };
    fit();
    this.#game.addEventListener('change', fit);
    this.node.addEventListener('change', changed);
  }

  get value() {
    return { game: this.#game.value, rules: Object.fromEntries(this.#options.map(([key, { value }]) => [key, value])) };
  }
}

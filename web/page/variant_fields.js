import { element, field, menu } from './dom.js';
import { capitalised } from './format.js';

/** @type {Record<string, string>} */
const TITLES = {
  'connect-four': 'Connect Four', international: 'International draughts', russian: 'Russian draughts',
  brazilian: 'Brazilian draughts', pool: 'Pool checkers', italian: 'Italian draughts',
};
/** @param {string} game */
export const gameTitle = (game) => TITLES[game] ?? capitalised(game.replaceAll('-', ' '));

/** @type {Variant[]} */
let games = [];

/**
 * Sets the games that the menus offer.
 * @param {Variant[]} offered
 */
export function offerGames(offered) {
  games = offered;
}

/** @param {string} game */
function optionsOf(game) {
  const { rules = {} } = games.find((each) => each.game === game) ?? {};
  const typed = Object.entries(rules).map(([key, usual]) => ({ key, label: capitalised(key), usual, options: [] }));
  return Object.hasOwn(OPTIONS, game) ? OPTIONS[game] : typed;
}

/** @type {Record<string, {key: string, label: string, usual: string, options: string[][]}[]>} */
const OPTIONS = {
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
  /** @type {[string, HTMLSelectElement | HTMLInputElement][]} */
  #options = [];
  #game;

  /**
   * @param {{game: string, rules: Record<string, string>}} earlier
   * @param {() => unknown} changed
   * @param {string} [none] The label of a first choice that is no game, and has an empty name.
   */
  constructor(earlier, changed, none) {
    this.#game = menu([...(none ? [['', none]] : []), ...games.map(({ game }) => [game, gameTitle(game)])], earlier.game);
    const gameField = field('Game', this.#game);
    this.node = element('div', { class: 'row' }, gameField);
    const fit = () => {
      while (gameField.nextSibling) gameField.nextSibling.remove();
      this.#options = optionsOf(this.#game.value).map(({ key, label, usual, options }) => {
        const value = earlier.rules[key] ?? usual;
        const control = options.length > 0 ? menu(options, value) : element('input', { value });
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

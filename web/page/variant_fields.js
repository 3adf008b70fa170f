import { element, field, menu } from './dom.js';
import { capitalised } from './format.js';

/** @type {Variant[]} */
let games = [];

/**
 * Sets the games that the menus offer.
 * @param {Variant[]} all
 */
export function offerGames(all) {
  games = all;
}

/** @param {string} game */
const offered = (game) => games.find((each) => each.game === game);

/** @param {string} game */
export const aimOf = (game) => offered(game)?.aim ?? '';

/** @param {string} game */
export const gameTitle = (game) => offered(game)?.title || capitalised(game.replaceAll('-', ' '));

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
      const { rules = {}, choices = {} } = offered(this.#game.value) ?? {};
      this.#options = Object.entries(rules).map(([key, usual]) => {
        const value = earlier.rules[key] ?? usual;
        const control = Object.hasOwn(choices, key) ? menu(choices[key], value) : element('input', { value });
        this.node.append(field(capitalised(key), control));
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

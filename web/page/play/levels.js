// The levels, and the one that follows a person's results.
import { recall, remember } from '../memory.js';

export const ADAPTIVE = 'adaptive';

/** @type {Pick<Catalog, 'levels' | 'first_adaptive_level' | 'games'>} */
let offered = { levels: [], first_adaptive_level: '', games: [] };

/** @param {Catalog} catalog */
export function offerLevels(catalog) {
  offered = catalog;
}

/** @param {string} level */
export const levelName = (level) => offered.levels.find(({ id }) => id === level)?.name ?? '';

/**
 * For a menu. The ratings are those of the first game.
 * @param {string} game
 */
export function levelChoices(game) {
  return [...offered.levels.map(({ id, name, elo }) => [id, game === offered.games[0].game ? `${name} (${elo})` : name]),
    [ADAPTIVE, 'Follows your results']];
}

/**
 * Where the person's results in a game have led.
 * @param {string} game
 * @returns {string}
 */
export function adaptedLevel(game) {
  const kept = recall(`level ${game}`, true);
  return levelName(kept) ? kept : offered.first_adaptive_level;
}

/**
 * @param {string} game
 * @param {string} played The level of the game that has ended.
 * @param {number} step 1 after a win, 0 after a draw and -1 after a loss.
 */
export function adapt(game, played, step) {
  const { levels } = offered;
  remember(`level ${game}`, levels[levels.findIndex(({ id }) => id === played) + step]?.id ?? played, true);
}

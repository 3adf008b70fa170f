import { catalog } from '../api.js';
import { button, element, menu } from '../dom.js';
import { engineName, enginesFor } from '../players.js';

/**
 * Says that an engine cannot play on, and asks who shall. A checkpoint's own run comes first.
 * @param {Participant} participant It is changed to the choice.
 * @param {string} cause
 * @param {string} label Of the game.
 * @param {() => unknown} proceed
 */
export async function substitution(participant, cause, label, proceed) {
  const { player } = participant;
  const engines = (await enginesFor(await catalog(), label)).filter(([id]) => id !== player);
  const choice = menu(engines, player.slice(0, player.lastIndexOf('/')));
  choice.setAttribute('aria-label', 'Who plays on');
  const seat = () => {
    participant.player = choice.value;
    proceed();
  };
  return element('span', { role: 'alert' }, `${engineName(player)} is no longer available. ${cause}. Who plays on?`,
    choice, button('Play on with this one', seat), button('Try again', proceed));
}

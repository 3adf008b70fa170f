import { effectsText } from '../board/layout.js';
import { aimOf } from '../variant_fields.js';

/** Says what has just happened in one game. */
export class Narrator {
  /** @type {Map<number, string>} The turns that did more than move, by the count of turns up to each. */
  #told = new Map();

  /**
   * The last turn, and before it any since a person's own that did more than move, or with dice all of them.
   * @param {import('./series.js').Series} series
   * @param {State} state
   */
  tell({ kept, people }, state) {
    const { history, seats } = state;
    const last = history.at(-1);
    if (state.grounds) return state.grounds;
    if (!last) return aimOf(state.game);
    const late = kept.actions[last.action].timeout ? ' ran out of time and' : '';
    const effects = effectsText(state);
    const deed = `${seats[last.seat]}${late} ${last.move === null ? 'lost the turn' : `${last.rolled ? 'rolled' : 'played'} ${last.move}`}.`;
    const text = `${deed} ${effects}`.trim();
    this.#told.set(history.length, history.some(({ rolled }) => rolled) ? deed : effects && text);
    const first = people.length > 0 ? history.findLastIndex(({ seat, rolled }) => !rolled && people.includes(seat)) + 1 : history.length;
    return [...history.map((_, turns) => (turns >= first && this.#told.get(turns)) || ''), text].filter(Boolean).join(' ');
  }
}

import { element } from '../dom.js';
import { clockText } from '../format.js';
import { engineName, HUMAN } from '../players.js';
import { levelName } from './levels.js';

/**
 * @param {import('./series.js').Series} series
 * @param {number} seat
 */
export function nameAt(series, seat) {
  const participant = series.at(seat);
  const { player, name } = participant;
  return player === HUMAN ? name || 'Person' : `${engineName(player)} (${levelName(series.levelOf(participant))})`;
}

/** The participants, with their clocks and their points in the series. */
export class SeatList {
  node = element('ul', { class: 'seats', 'aria-label': 'Players' });
  #tick = () => {};

  constructor() {
    setInterval(() => this.#tick(), 100);
  }

  /**
   * @param {import('./series.js').Series} series
   * @param {State} state
   */
  show(series, state) {
    const { game_seconds: gameClock, move_seconds: moveClock } = series.kept.terms.table;
    const scored = series.kept.played > 0 || state.result !== '*';
    const clocks = state.seats.map(() => element('span', { class: 'clock', role: 'timer' }));
    const moving = (/** @type {number} */ seat) => state.result === '*' && seat === state.mover;
    const rows = state.seats.map((name, seat) => {
      const participant = series.at(seat);
      const you = series.people.length === 1 && participant.player === HUMAN && !participant.name;
      return element('li', { 'aria-current': moving(seat) && 'true' },
        element('span', { class: `token seat-${seat}`, 'aria-hidden': 'true' }),
        element('span', { class: 'who' }, element('b', {}, you ? 'You' : nameAt(series, seat)),
          element('small', {}, name)),
        scored ? element('span', { class: 'points', title: 'Points in the series' },
          `${Number(series.pointsOf(seat, state).toFixed(2))}`) : '',
        gameClock || moveClock ? clocks[seat] : '');
    });
    this.node.replaceChildren(...rows.slice(series.below + 1), ...rows.slice(0, series.below + 1));
    this.#tick = () => clocks.forEach((clock, seat) => {
      const spent = moving(seat) && !series.kept.paused ? series.elapsed : 0;
      const forMove = (moving(seat) ? state.allowance : moveClock) ?? 0;
      const times = [...(gameClock ? [state.clocks[seat]] : []), ...(moveClock ? [forMove] : [])];
      const out = state.ending === 'out of time' && seat === state.mover;
      const text = out ? '0:00' : times.map((time) => clockText(time - spent)).join(' · ');
      if (clock.textContent !== text) clock.textContent = text;
      clock.classList.toggle('low', out || (moving(seat) && Math.min(...times) - spent < 10));
    });
    this.#tick();
  }
}

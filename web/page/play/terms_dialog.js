import { catalog, stateOf } from '../api.js';
import { element, field, menu, openDialog } from '../dom.js';
import { causeOf } from '../format.js';
import { engineName, enginesFor, HUMAN } from '../players.js';
import { VariantFields } from '../variant_fields.js';
import { levelChoices } from './levels.js';

/** @param {boolean | undefined} checked */
const checkbox = (checked) => element('input', { type: 'checkbox', checked });
/** @param {number | undefined} value */
const amount = (value) =>
  element('input', { type: 'number', min: 0, max: 100000, step: 'any', placeholder: 'none', value: value || undefined });

/** One seat's row: an engine and its level, or a person and their name. */
class SeatFields {
  /**
   * @param {string} seat
   * @param {Participant} earlier
   * @param {string[][]} engines
   * @param {string[][]} levels
   */
  constructor(seat, earlier, engines, levels) {
    this.player = menu([...engines.slice(0, 1), [HUMAN, 'Person'], ...engines.slice(1)], earlier.player);
    this.level = menu(levels, earlier.level);
    this.name = element('input', { value: earlier.name, maxlength: 60, placeholder: 'optional' });
    const [level, name] = [field(`${seat}’s level`, this.level), field(`${seat}’s name`, this.name)];
    const fit = () => {
      level.hidden = this.player.value === HUMAN;
      name.hidden = !level.hidden;
    };
    this.player.addEventListener('change', fit);
    fit();
    this.node = element('div', { class: 'row' }, field(seat, this.player), level, name);
  }

  /** @returns {Participant} */
  get value() {
    return { player: this.player.value, level: this.level.value, name: this.name.value.trim() };
  }
}

class TableFields {
  /** @param {TableRules} table */
  constructor(table) {
    this.move = amount(table.move_seconds);
    this.minutes = amount((table.game_seconds ?? 0) / 60);
    this.increment = amount(table.increment);
    this.losesTurn = checkbox(table.timeout_loses_turn);
    this.referee = checkbox(table.referee);
    this.touch = menu([['off', 'Off'], ['refuse', 'Another move is refused'], ['lose', 'Another move loses']],
      table.touch_move);
    this.node = element('details', { open: Object.values(table).some((value) => value && value !== 'off') },
      element('summary', {}, 'Table rules'),
      element('div', { class: 'row' }, field('Minutes a game', this.minutes),
        field('Increment, seconds', this.increment), field('Seconds a move', this.move)),
      element('p', { class: 'aside' }, 'The standard move clock is 300 seconds. A forced jump gets a fifth of it.'),
      field('Running out on a move loses only the turn', this.losesTurn),
      field('Touch-move', this.touch),
      field('Referee: the stronger side wins after 20 plies of kings alone', this.referee));
  }

  /**
   * Disables what does not apply.
   * @param {State} state
   */
  fit({ seats, drawing, has_referee: hasReferee, can_lose_turn: canLoseTurn }) {
    for (const control of [this.move, this.minutes, this.increment, this.touch.options[2]]) {
      control.disabled = seats.length > 2;
    }
    if (this.touch.selectedOptions[0].disabled) this.touch.value = 'refuse';
    this.losesTurn.disabled = !canLoseTurn;
    this.referee.disabled = !hasReferee;
    this.touch.disabled = !['squares', 'holes'].includes(drawing?.style ?? '');
  }

  /** @returns {TableRules} */
  get value() {
    const number = (/** @type {HTMLInputElement} */ input) => (input.disabled ? 0 : Number(input.value));
    const on = (/** @type {HTMLInputElement} */ input) => input.checked && !input.disabled;
    return {
      move_seconds: number(this.move), game_seconds: 60 * number(this.minutes), increment: number(this.increment),
      timeout_loses_turn: on(this.losesTurn), referee: on(this.referee),
      touch_move: this.touch.disabled ? 'off' : this.touch.value,
    };
  }
}

/**
 * Asks for the terms of a new game, beginning with `earlier`.
 * @param {Terms} earlier
 * @param {(terms: Terms) => Promise<void>} start
 */
export async function askTerms(earlier, start) {
  const offered = await catalog();
  const variant = new VariantFields(earlier, () => fitSeats());
  const table = new TableFields(earlier.table);
  const [byLot, randomOpening] = [checkbox(earlier.byLot), checkbox(earlier.randomOpening)];
  const seatRows = element('div', { class: 'stack' });
  const problem = element('p', { class: 'problem', role: 'alert' });
  const submit = element('button', { class: 'primary' }, 'Start');
  /** @type {SeatFields[]} */
  let seats = [];
  let fitting = 0;

  async function fitSeats() {
    const mine = ++fitting;
    submit.disabled = true;
    const state = await stateOf({ ...variant.value, fen: '', actions: [] });
    const engines = await enginesFor(offered, state.label);
    if (mine !== fitting) return;
    const before = seats.length > 0 ? seats.map(({ value }) => value) : earlier.participants;
    seats = state.seats.map((name, seat) => new SeatFields(name, before[seat] ?? before[1], engines, levelChoices(state.game)));
    seatRows.replaceChildren(...seats.map(({ node }) => node));
    const gone = earlier.participants.find(({ player }) => player !== HUMAN && !engines.some(([id]) => id === player));
    problem.replaceChildren(gone && gone.player.includes(':') && state.game === earlier.game
      ? `${engineName(gone.player)} is not available for this game. Check who takes its seat.` : '');
    table.fit(state);
    submit.disabled = false;
  }
  await fitSeats();

  const form = element('form', { class: 'stack' },
    earlier.fen ? element('p', { class: 'aside' }, `From ${earlier.fen}`) : variant.node, seatRows,
    field('Draw the colours by lot', byLot), earlier.fen ? '' : field('Start from a random opening', randomOpening),
    table.node, problem, submit);
  const dialog = openDialog('New game', form);
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    start({
      ...variant.value, fen: earlier.fen, table: table.value, participants: seats.map(({ value }) => value),
      byLot: byLot.checked, randomOpening: randomOpening.checked,
    }).then(() => dialog.close(), (error) => problem.replaceChildren(causeOf(error)));
  });
}

// Numbers and results as people read them.

/** @param {number} share */
export const percent = (share) => `${Math.round(100 * share)}%`;

/** @param {number} count */
export const compact = (count) =>
  count.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 3 });

/**
 * "1 game" or "1,200 games"
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun, plural = `${noun}s`) => `${count.toLocaleString('en')} ${count === 1 ? noun : plural}`;

/**
 * Whether an end of an interval of Elo is not open.
 * @param {number} elo
 */
export const isBound = (elo) => Math.abs(elo) < 9999;

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {unknown} error */
export const causeOf = (error) => capitalised(error instanceof Error ? error.message : `${error}`);

/**
 * Why a move was refused, without its place in the request.
 * @param {unknown} error
 */
export const objectionOf = (error) => capitalised(causeOf(error).replace(/^Action \d+: /, ''));

/**
 * "4:05" or "1:02:03"
 * @param {number} seconds
 */
export function clockText(seconds) {
  const whole = Math.max(0, Math.ceil(seconds));
  const padded = (/** @type {number} */ part) => `${Math.floor(part) % 60}`.padStart(2, '0');
  const minutes = whole < 3600 ? Math.floor(whole / 60) : `${Math.floor(whole / 3600)}:${padded(whole / 60)}`;
  return `${minutes}:${padded(whole)}`;
}

/**
 * A seat's expected share of the point.
 * @param {Chances} chances
 * @param {number} seat
 */
export const shareOf = (chances, seat) => chances.win[seat] + chances.draw / chances.win.length;

/** @param {State} state */
export function standingText(state) {
  if (state.result === '*') {
    return `${state.seats[state.mover]} to ${state.by_chance ? 'roll' : 'move'}${state.must_capture ? ', and must capture' : ''}`;
  }
  const verdict = state.winner === null ? 'Drawn' : `${state.seats[state.winner]} wins`;
  return state.ending === 'played out' ? verdict : `${verdict}: ${state.ending}`;
}

/**
 * A name for a saved game that says what it is, and when it was saved.
 * @param {string} title
 */
export function pdnName(title) {
  const plain = title.replace(/[^\p{L}\p{N}-]+/gu, ' ').trim();
  return `${[...plain].slice(0, 60).join('').trim()} ${new Date().toLocaleString('sv').replaceAll(':', '.')}.pdn`;
}

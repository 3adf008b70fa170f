const MOST_LIST_LETTERS = 20_000;
const SPELLED_WITH_A_MOVER = ['checkers', 'international', 'russian', 'brazilian', 'pool', 'italian', 'kalah', 'chinese-checkers'];

/**
 * The game that a FEN of draughts is most likely of.
 * @param {string} fen
 */
function draughtsGameOf(fen) {
  const squares = fen.split(':').slice(1, 3).map((side) => side.trim().slice(1)).join();
  const count = (/** @type {RegExp} */ pattern) => squares.match(pattern)?.length ?? 0;
  if (2 * count(/[a-h]\d/gi) > count(/\d+/g)) return 'russian';
  // One such number is more likely a slip of the finger.
  const large = (squares.match(/\d+/g) ?? []).map(Number).filter((square) => square > 32 && square <= 50);
  return large.length > 1 || /\b31-50\b/.test(squares) ? 'international' : 'checkers';
}

/**
 * The position in `text` if that is all it holds, with the chosen game or else the one that its shape suggests.
 * @param {string} text
 * @param {Pick<Game, 'game' | 'rules'>} chosen
 * @returns {GameRecord | undefined}
 */
export function positionIn(text, chosen) {
  const fen = text.trim().replace(/^\[?FEN\s*"(.*)"\]?$/i, '$1');
  const record = { fen, actions: [], tags: {} };
  // Any one word may be a position of a game whose spelling the page does not know.
  if (chosen.game && !SPELLED_WITH_A_MOVER.includes(chosen.game) && /^[^\s[{]+$/.test(fen)) return { ...record, ...chosen };
  // A position is known by its start or by its lists of squares, so that one typo does not hide it.
  const listsSides = /^\S{0,3}[wb]k?\d+\W.*[wb]k?\d/i.test(fen) && !/^\d*\W*[a-h][1-8][-:x][a-h]/.test(fen);
  if (/[\n[{]/.test(fen) || !(/^[a-z]\s*:/i.test(fen) || listsSides)) return undefined;
  if (chosen.game) return { ...record, ...chosen };
  if (/^.:\w*\//.test(fen)) return { ...record, game: 'connect-four', rules: {} };
  if (/^[sn]|^.\s*:\s*\d+,[^wb]*$/i.test(fen)) {
    const total = (fen.match(/\d+/g) ?? []).reduce((sum, count) => sum + Number(count), 0);
    const stones = `${Math.min(6, Math.max(3, Math.round(total / 12)))}`;
    return { ...record, game: 'kalah', rules: { stones } };
  }
  // Chinese checkers has lettered holes, and no list for White.
  const seats = /,\s*[a-jl-q]\d/i.test(fen) && !/:\s*w/i.test(fen) ? fen.split(':').filter((part) => part.includes(',')).length : 0;
  return seats > 1
    ? { ...record, game: 'chinese-checkers', rules: { players: `${seats}` } }
    : { ...record, game: draughtsGameOf(fen), rules: {} };
}

/**
 * Whether the text is the moves of one game and nothing else: no tags, comments, variations or words.
 * @param {string} text
 */
export function isMoveList(text) {
  return text.length < MOST_LIST_LETTERS && /\d/.test(text) && !/[[{$]|\(.*\)|\p{L}{4}|\S\s*\n\s*1\s*\.[^.]|\*\s+1\./su.test(text);
}

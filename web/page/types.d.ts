// The JSON of docs/api.md, and what the page keeps. For the type checker only.

interface Variant { game: string; rules: Record<string, string>; label: string; seat_count?: number }
interface Source extends Partial<Variant> { id: string; name: string; error?: string; state?: string; idle_seconds?: number | null }
interface Catalog {
  game: string;
  games: Variant[];
  levels: { id: string; name: string }[];
  built_in: string[];
  shipped: string[];
  runs: Source[];
  models: Source[];
  experiments: Source[];
  opponent: string;
  keeps_shelves: boolean;
  limits: { pdn_bytes: number };
}

interface Action {
  move?: string;
  set_up?: string;
  touch?: string;
  timeout?: boolean;
  resign?: number;
  draw?: boolean;
  seconds?: number;
  engine?: boolean;
  mark?: string;
  comment?: string;
}
interface TableRules {
  move_seconds?: number;
  timeout_loses_turn?: boolean;
  game_seconds?: number;
  increment?: number;
  touch_move?: string;
  referee?: boolean;
}
interface Game {
  game: string;
  rules: Record<string, string>;
  fen: string;
  actions: Action[];
  table?: TableRules;
  play_on?: boolean;
}
interface GameRecord extends Game { tags: Record<string, string>; pdn?: string; warnings?: string[] }
interface ListedGame { number: number; players: string; event: string; date: string; result: string; fault?: string }

interface TreeNode {
  parent: number | null;
  next: number | null;
  alternatives: number[];
  move?: string;
  set_up?: string;
  seat: number;
  mark: string;
  glyphs: string;
  preface: string;
  comment: string;
}
interface StudyJson extends Variant {
  pdn: string;
  fen: string;
  players: string;
  event: string;
  date: string;
  result: string;
  winner: number | null;
  drawn: boolean;
  prose: string;
  at: number;
  nodes: TreeNode[];
  warnings?: string[];
}
interface Edit {
  at?: number;
  play?: string;
  comment?: string;
  preface?: string;
  mark?: string;
  promote?: boolean;
  make_main?: boolean;
  remove?: boolean;
}
interface Survey {
  games: number;
  moves: (Move & { games: number; wins: number[]; draws: number })[];
  entries: { number: number; turns: number }[];
}

interface Move { move: string; route: string[] }
interface Turn { move: string | null; seat: number; action: number; mark: string; fen: string; saved_fen: string }
interface Grid {
  rows: number;
  columns: number;
  drops: boolean;
  cells: { name: string; row: number; column: number; seat: number | null; kind: number }[];
}
interface State extends Variant {
  /** Both are absent for a game that the page has a look for. */
  grid?: Grid | null;
  diagram?: string;
  has_referee: boolean;
  can_lose_turn: boolean;
  seats: string[];
  fen: string;
  saved_fen: string;
  mover: number;
  result: string;
  winner: number | null;
  ending: string;
  legal: (Move & { routes?: string[][] })[];
  must_capture: boolean;
  touched: string;
  clocks: number[];
  allowance: number | null;
  last_route: string[];
  earlier_fen: string | null;
  history: Turn[];
}

interface Chances { win: number[]; draw: number }
interface Thought extends Move {
  line: string[];
  value: Chances | null;
  depth: number;
  nodes: number;
  proven: boolean;
  seconds: number;
}
interface Analysis {
  lines: Thought[];
  priors: (Move & { prior: number })[];
  tablebase: { winner: number | null; plies: number } | null;
  table_pieces: number;
}
interface Remark { turn: number; before: Chances; after: Chances; mark: string; best: string }
interface Progress {
  id: string;
  probe_depth: number;
  idle_seconds: number | null;
  checkpoints: { id: string; steps: number; seconds: number }[];
  games: number;
  seconds: number;
  recent_game: GameRecord | null;
  metrics: Record<string, number>[];
  state: string;
  share_done: number;
  seconds_left: number | null;
  settings: Record<string, string>;
  rated: string | null;
}
interface Elo { elo: number; elo_low: number; elo_high: number; games: number }
interface Ratings { checkpoints: (Elo & { id: string; seconds: number })[]; rungs: (Elo & { name: string })[]; best: string | null; level_with_best: string[] }
interface Arm extends Elo {
  name: string;
  seeds: number;
  verdict: string | null;
  failure: string | null;
  stopped_early: boolean;
  curve: Record<string, number>[];
}
interface Experiment { state: string; seeds: number; arms: Arm[] }

/** `player` is "human" or an id of the catalog. */
interface Participant { player: string; level: string; name: string }
interface Terms {
  game: string;
  rules: Record<string, string>;
  fen: string;
  table: TableRules;
  participants: Participant[];
  randomOpening: boolean;
  byLot: boolean;
}

/** A place on a board, by its centre. The origin is the middle of the board. */
interface Cell { name: string; x: number; y: number; height?: number; home?: number; idle?: boolean }
interface Piece { seat: number; king?: boolean; stones?: number }
type Pieces = Map<string, Piece>;
interface Arrow { route: string[]; kind: 'prior' | 'search' | 'hint'; weight: number }

/** Something that a move does after its sowing, with the holes whose stones it carries off. */
interface Incident { from: string[]; to: string; text: string }

/** How a game is drawn, and how its positions are spelled. Only the server says what is legal. */
interface Look {
  width: number;
  height: number;
  draughts?: boolean;
  cells(seats: number): Cell[];
  /** The degrees to turn the board so that a seat is at the bottom. */
  turn(seat: number, seats: number): number;
  read(fen: string, state: State): Pieces;
  write?(pieces: Pieces, mover: number, seats: string[]): string;
  describe(cell: string, piece: Piece | undefined, seats: string[]): string;
  /** The places that a person picks, in order, to make a move. */
  picks(route: string[]): string[];
  /** For a game in which a chain of hops may stop anywhere: the places that it can go on to. */
  hops?(path: string[], pieces: Pieces): string[];
  /** For a game of sowing: what the last move did besides. */
  incidents?(state: State): Incident[];
}

// The JSON of docs/api.md, and what the page keeps. For the type checker only.

interface Variant { game: string; rules: Record<string, string>; label: string; seat_count?: number; title?: string; aim?: string; choices?: Record<string, string[][]> }
interface Source extends Partial<Variant> { id: string; name: string; error?: string; state?: string; idle_seconds?: number | null }
interface Catalog {
  game: string;
  games: Variant[];
  levels: { id: string; name: string; elo: number }[];
  first_adaptive_level: string;
  built_in: string[];
  shipped: string[];
  runs: Source[];
  models: Source[];
  experiments: Source[];
  opponent: string;
  keeps_shelves: boolean;
  standalone?: boolean;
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
interface Turn { move: string | null; seat: number; rolled: boolean; action: number; mark: string; fen: string; saved_fen: string }
/** A place on a board, by its centre. The origin is the middle of the board. */
interface Cell { name: string; title: string; x: number; y: number; height: number; home: number | null }
interface Piece { cell: string; seat: number; kind: number; count: number }
interface Drawing {
  style: string;
  width: number;
  height: number;
  cells: Cell[];
  lines: string[][];
  pieces: Piece[];
  kinds: string[];
  turns: number[];
  hops: string[][];
  marked: string[];
}
interface State extends Variant {
  drawing: Drawing | null;
  diagram: string;
  can_set_up: boolean;
  has_referee: boolean;
  can_lose_turn: boolean;
  seats: string[];
  fen: string;
  saved_fen: string;
  mover: number;
  result: string;
  winner: number | null;
  ending: string;
  grounds: string;
  opening: string;
  legal: (Move & { routes?: string[][]; picks?: string[] })[];
  by_chance: boolean;
  must_capture: boolean;
  touched: string;
  clocks: number[];
  allowance: number | null;
  last_route: string[];
  last_effects: { text: string; from: string[]; to: string }[];
  history: Turn[];
}

interface Chances { win: number[]; draw: number }
interface Thought extends Move {
  line: string[];
  value: Chances | null;
  depth: number;
  nodes: number;
  best_play: Chances | null;
  verdict: 'win' | 'draw' | 'loss' | null;
  certainty: number | null;
  proven: boolean;
  from_book: boolean;
  seconds: number;
}
interface Analysis {
  lines: Thought[];
  book: { move: string; verdict: 'win' | 'draw' | 'loss'; certainty: number; plays: boolean }[];
  priors: (Move & { prior: number })[];
  tablebase: { winner: number | null; plies: number } | null;
  table_pieces: number;
}
interface Remark {
  turn: number;
  seat: number;
  label: string;
  before: Chances;
  after: Chances;
  mark: string;
  best: string;
  reason: string;
  cost: number;
  book: string[];
}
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
interface Experiment { state: string; seeds: number; seconds_left: number | null; arms: Arm[] }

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

type Pieces = Map<string, Piece>;
interface Arrow { route: string[]; kind: 'prior' | 'search' | 'hint'; weight: number }

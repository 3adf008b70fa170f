// The JSON of docs/api.md, and what the page keeps. For the type checker only.

interface Variant { game: string; rules: Record<string, string>; label: string; seat_count?: number }
interface Source extends Partial<Variant> { id: string; name: string; error?: string }
interface Catalog {
  game: string;
  games: Variant[];
  levels: { id: string; name: string }[];
  built_in: string[];
  shipped: string[];
  runs: Source[];
  models: Source[];
  opponent: string;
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
interface ListedGame { number: number; players: string; event: string; date: string; result: string }

interface Move { move: string; route: string[] }
interface Turn { move: string | null; seat: number; action: number; mark: string; fen: string }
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
  mover: number;
  result: string;
  winner: number | null;
  ending: string;
  legal: Move[];
  must_capture: boolean;
  touched: string;
  clocks: number[];
  allowance: number | null;
  last_route: string[];
  history: Turn[];
}

interface Chances { win: number[]; draw: number }
interface Thought extends Move {
  line: string[];
  value: Chances | null;
  depth: number;
  nodes: number;
  seconds: number;
}
interface Analysis {
  lines: Thought[];
  priors: (Move & { prior: number })[];
  tablebase: { winner: number | null; plies: number } | null;
}
interface Remark { turn: number; before: Chances; after: Chances; mark: string; best: string }
interface Progress {
  id: string;
  probe_depth: number;
  idle_seconds: number | null;
  checkpoints: { id: string; steps: number }[];
  recent_game: GameRecord | null;
  metrics: Record<string, number>[];
}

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

/** How a game is drawn, and how its positions are spelled. It knows no rules. */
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
}

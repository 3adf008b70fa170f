// Connect Four. Red and Yellow take turns to drop a disc into one of seven columns of six cells,
// Red first. Four of a colour in a line, straight or diagonal, win, and a full board is a draw.
// It uses nothing that a plugin could not.
#include "engine/games/list.hpp"

#include "engine/plugin.hpp"

namespace kingmaker::connect_four {
namespace {

constexpr int kColumns = 7;
constexpr int kRows = 6;
constexpr int kCells = kColumns * kRows;

// A column is seven bits from the bottom up. The seventh stays empty, so no line wraps round.
constexpr int kStride = kRows + 1;
constexpr uint64_t kColumn = bit(kRows) - 1;
constexpr uint64_t kBottom = (bit(kStride * kColumns) - 1) / (bit(kStride) - 1);
constexpr uint64_t kBoard = kBottom * kColumn;
constexpr std::array kDirections{1, kStride - 1, kStride, kStride + 1};

bool has_four(uint64_t discs) {
  uint64_t ends = 0;
  for (const int step : kDirections) {
    const uint64_t pairs = discs & (discs >> step);
    ends |= pairs & (pairs >> 2 * step);
  }
  return ends != 0;
}

/// The cells, empty or not, where one more disc would make four.
uint64_t completions(uint64_t discs) {
  uint64_t cells = 0;
  for (const int step : kDirections) {
    const uint64_t two_behind = (discs << step) & (discs << 2 * step);
    const uint64_t two_ahead = (discs >> step) & (discs >> 2 * step);
    cells |= two_behind & ((discs << 3 * step) | (discs >> step));
    cells |= two_ahead & ((discs >> 3 * step) | (discs << step));
  }
  return cells & kBoard;
}

struct ConnectFour {
  static constexpr int kMoveCapacity = kColumns;
  using Move = int;  // a column, from 0

  struct Position {
    uint64_t own = 0;  // the mover's
    uint64_t enemy = 0;

    uint64_t taken() const { return own | enemy; }
    uint64_t playable() const { return (taken() + kBottom) & kBoard; }
  };

  static GameInfo info() {
    Grid grid{.rows = kRows, .columns = kColumns, .features = {}, .policy = {}};
    for (int index = 0; index < 2 * kCells; ++index)
      grid.features.push_back({index / kCells, kRows - 1 - index % kRows, index % kCells / kRows});
    for (int column = 0; column < kColumns; ++column) grid.policy.push_back({0, kRows / 2, column});
    return {.name = "connect-four",
            .seat_names = {"Red", "Yellow"},
            .encoding = {.features = 2 * kCells, .policy_outputs = kColumns, .grid = grid},
            .symmetries = {mirror(grid)},
            .pieces_drop = true,
            .ladder = {.rollouts = {16, 64, 256},
                       .depths = {1, 2, 4, 7, 10},
                       .balance_depth = 8,
                       .balance_margin = 60},
            .menu = {.title = "Connect Four",
                     .aim = "Make a line of four: across, upright or slanting."},
            .distinct_outputs = true};
  }

  static Position start() { return {}; }
  static int mover(Position position) { return std::popcount(position.taken()) % 2; }

  static void generate(Position position, FixedList<Move, kMoveCapacity>& moves) {
    if (has_four(position.enemy)) return;
    for (const int cell : SetBits(position.playable())) moves.push_back(cell / kStride);
  }

  static Position after(Position position, Move column) {
    return {position.enemy, position.own | (position.playable() & (kColumn << kStride * column))};
  }

  static Outcome outcome(Position position, bool has_move) {
    if (has_move) return {};
    return has_four(position.enemy) ? Outcome::win_for(1 - mover(position)) : Outcome::draw();
  }

  /// The bit above each column's discs marks its height, so the sum tells every position apart.
  static uint64_t key(Position position) {
    return scramble(position.own + position.taken() + kBottom);
  }

  /// A search does not stop where the mover can win at once, or has to block.
  static bool threatened(Position position) {
    return ((completions(position.own) | completions(position.enemy)) & position.playable()) != 0;
  }

  static int promise(Position position, Move column) {
    const uint64_t cell = position.playable() & (kColumn << kStride * column);
    if ((completions(position.own) & cell) != 0) return 8;
    return (completions(position.enemy) & cell) != 0 ? 6 : 3 - std::abs(column - 3);
  }

  /// Counts central discs and open threes. As the board fills up, Red gets the odd rows and Yellow
  /// the even ones, so a three that is open on such a row counts double.
  static int score(Position position, int seat) {
    const auto worth = [&](uint64_t discs, int owner) {
      constexpr uint64_t kOddRows = kBottom * 0b010101;
      const uint64_t threes = completions(discs) & ~position.taken();
      int sum = 20 * (std::popcount(threes) + std::popcount(threes & (kOddRows << owner)));
      for (const int cell : SetBits(discs))
        sum += 3 * (3 - std::abs(cell / kStride - 3)) +
               std::min(cell % kStride, kRows - 1 - cell % kStride);
      return sum;
    };
    const int turn = mover(position);
    const int lead = worth(position.own, turn) - worth(position.enemy, 1 - turn);
    return seat == turn ? lead : -lead;
  }

  /// The mover's discs and then the other's, each column by column from the bottom up.
  static void describe(Position position, FeatureSet& features) {
    const auto packed = [](uint64_t discs) {
      uint64_t cells = 0;
      for (int column = 0; column < kColumns; ++column)
        cells |= (discs >> kStride * column & kColumn) << kRows * column;
      return cells;
    };
    features.words[0] = packed(position.own) | packed(position.enemy) << kCells;
    features.words[1] = packed(position.enemy) >> (64 - kCells);
  }

  static PolicyIndex policy_index(Position /*position*/, Move column) {
    return {static_cast<uint16_t>(column), 0};
  }

  static std::string move_text(Position /*position*/, Move column) {
    return std::to_string(column + 1);
  }

  static std::vector<std::string> marked(Position position) {
    std::vector<std::string> cells;
    for (const int cell : SetBits(position.enemy & completions(position.enemy)))
      cells.push_back(fmt::format("{:c}{}", 'a' + cell / kStride, 1 + cell % kStride));
    return cells;
  }

  static char letter_at(Position position, int column, int row) {
    const uint64_t cell = bit(kStride * column + row);
    if ((position.taken() & cell) == 0) return '.';
    return ((position.own & cell) != 0) == (mover(position) == 0) ? 'r' : 'y';
  }

  /// The colour to move, then each column from the bottom up: "R:///ry///".
  static std::string position_text(Position position) {
    std::string text = mover(position) == 0 ? "R:" : "Y:";
    for (int column = 0; column < kColumns; ++column) {
      for (int row = 0; letter_at(position, column, row) != '.'; ++row)
        text += letter_at(position, column, row);
      if (column + 1 < kColumns) text += '/';
    }
    return text;
  }

  static Position parse_position(std::string_view text) {
    try {
      const std::string plain = lowercase(trim(text));
      return plain.find(':') == std::string::npos ? after_moves(plain) : from_columns(plain);
    } catch (const Error& error) {
      throw Error("bad Connect Four position '{}': {}", excerpt(text), error.what());
    }
  }

  static Position after_moves(std::string_view columns) {
    Position position;
    for (const char digit : columns) {
      if (is_space(digit)) continue;
      if (digit < '1' || digit > '7')
        throw Error("expected the columns played, from 1 to 7, as in 4453");
      if (has_four(position.enemy)) throw Error("it goes on after a win");
      if ((position.playable() & (kColumn << kStride * (digit - '1'))) == 0)
        throw Error("column {} is full", digit);
      position = after(position, digit - '1');
    }
    return position;
  }

  static Position from_columns(std::string_view text) {
    const std::vector<std::string_view> fields = split(text, ':');
    const std::vector<std::string_view> columns = split(fields[1], '/');
    if (fields.size() != 2 || (fields[0] != "r" && fields[0] != "y") || columns.size() != kColumns)
      throw Error("expected the colour to move and seven columns, as in R:///ry///");
    Position position;
    for (int column = 0; column < kColumns; ++column) {
      const std::string_view discs = columns[column];
      if (discs.size() > kRows || discs.find_first_not_of("ry") != std::string_view::npos)
        throw Error("column {} is not up to six of r and y", column + 1);
      for (int row = 0; row < std::ssize(discs); ++row)
        (discs[row] == fields[0][0] ? position.own : position.enemy) |= bit(kStride * column + row);
    }
    if (std::popcount(position.enemy) - std::popcount(position.own) != (fields[0] == "y" ? 1 : 0))
      throw Error("the counts of discs do not fit the colour to move");
    if (has_four(position.own)) throw Error("the colour to move has already won");
    return position;
  }

  static std::string diagram(Position position, int /*seat*/) {
    std::string text;
    for (int row = kRows - 1; row >= 0; --row) {
      text += "  |";
      for (int column = 0; column < kColumns; ++column) {
        const char letter = letter_at(position, column, row);
        text += letter == '.' ? " . " : letter == 'r' ? "(R)" : "(Y)";
      }
      text += "|\n";
    }
    return text + "    1  2  3  4  5  6  7\n";
  }
};

}  // namespace

SharedRules make_rules(const RuleOptions& options) { return make_rules_of<ConnectFour>(options); }

}  // namespace kingmaker::connect_four

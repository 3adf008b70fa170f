// Reversi on 6 x 6 squares, as a plugin. A move has to trap a line of the other side's discs, which
// are turned over. A player without such a move passes, and when neither has one, most discs win.
#include "engine/plugin.hpp"

using namespace kingmaker;

struct Reversi {
  static constexpr int kSide = 6, kCells = kSide * kSide, kPass = kCells, kMoveCapacity = kCells;
  struct Position {
    std::array<uint64_t, 2> discs;  // each seat's, one bit a cell, row by row from the top
    int mover;
  };
  using Move = int;  // a cell, or kPass

  static GameInfo info() {
    const Grid grid = plain_grid(kSide, kSide, /*planes=*/2);
    return {.name = "reversi",
            .seat_names = {"Black", "White"},
            .encoding = {.features = 2 * kCells, .policy_outputs = kCells, .grid = grid},
            .symmetries = {mirror(grid), flip(grid), transposition(grid)}};
  }
  static Position start() { return {{bit(15) | bit(20), bit(14) | bit(21)}, 0}; }
  static int mover(Position p) { return p.mover; }

  static uint64_t trapped(Position p, int seat, int cell) {
    uint64_t all = 0;
    for (int way = 0; way < 9 && ((p.discs[0] | p.discs[1]) & bit(cell)) == 0; ++way) {
      const int down = way / 3 - 1, across = way % 3 - 1;
      int row = cell / kSide + down, column = cell % kSide + across;
      const auto here = [&] {
        return std::min(row, column) >= 0 && std::max(row, column) < kSide
                   ? bit(row * kSide + column)
                   : 0;
      };
      uint64_t line = 0;
      for (; (p.discs[1 - seat] & here()) != 0; row += down, column += across) line |= here();
      if ((p.discs[seat] & here()) != 0) all |= line;
    }
    return all;
  }
  static void generate(Position p, FixedList<Move, kMoveCapacity>& moves) {
    for (int cell = 0; cell < kCells; ++cell)
      if (trapped(p, p.mover, cell) != 0) moves.push_back(cell);
    for (int cell = 0; cell < kCells && moves.empty(); ++cell)
      if (trapped(p, 1 - p.mover, cell) != 0) moves.push_back(kPass);
  }
  static Position after(Position p, Move cell) {
    const uint64_t won = cell == kPass ? 0 : trapped(p, p.mover, cell) | bit(cell);
    p.discs[p.mover] |= won;
    p.discs[1 - p.mover] &= ~won;
    return {p.discs, 1 - p.mover};
  }
  static Outcome outcome(Position p, bool has_move) {
    const int lead = std::popcount(p.discs[0]) - std::popcount(p.discs[1]);
    return has_move ? Outcome() : lead == 0 ? Outcome::draw() : Outcome::win_for(lead > 0 ? 0 : 1);
  }

  static uint64_t key(Position p) {
    return scramble(scramble(p.discs[0]) + 2 * p.discs[1] + p.mover);
  }
  static int score(Position p, int seat) {
    constexpr uint64_t kCorners = bit(0) | bit(5) | bit(30) | bit(35);
    const auto worth = [](uint64_t own) {
      return std::popcount(own) + 50 * std::popcount(own & kCorners);
    };
    return worth(p.discs[seat]) - worth(p.discs[1 - seat]);
  }
  static void describe(Position p, FeatureSet& features) {
    features = {};
    for (const int cell : SetBits(p.discs[p.mover])) features.set(cell);
    for (const int cell : SetBits(p.discs[1 - p.mover])) features.set(kCells + cell);
  }
  // A pass is never one of several moves, so any output serves for it.
  static PolicyIndex policy_index(Position /*p*/, Move cell) {
    return {static_cast<uint16_t>(cell % kCells), 0};
  }

  static std::string move_text(Position /*p*/, Move cell) {
    return cell == kPass ? "pass" : fmt::format("{:c}{}", 'a' + cell % kSide, kSide - cell / kSide);
  }
  static std::string position_text(Position p) {
    std::string text = (p.mover == 0 ? "B:" : "W:") + std::string(kCells, '-');
    for (const int seat : {0, 1})
      for (const int cell : SetBits(p.discs[seat])) text[2 + cell] = "bw"[seat];
    return text;
  }
  static Position parse_position(std::string_view text) {
    Position p{{}, text.starts_with("W:") ? 1 : 0};
    for (int cell = 0; cell < kCells && cell + 2 < std::ssize(text); ++cell)
      if (text[2 + cell] != '-') p.discs[text[2 + cell] == 'w' ? 1 : 0] |= bit(cell);
    if (position_text(p) != text) throw Error("a position is B: or W: and 36 of b, w and -");
    return p;
  }
  static std::string diagram(Position p, int /*seat*/) {
    std::string rows;
    for (int row = 0; row < kSide; ++row)
      rows += fmt::format("{} {}\n", kSide - row, position_text(p).substr(2 + row * kSide, kSide));
    return rows + "  abcdef\n";
  }
};

KINGMAKER_GAME(Reversi)

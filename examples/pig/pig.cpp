// Pig, as a plugin with chance. A player rolls a die as often as they dare, and then holds, which
// banks the sum. A 1 loses that sum and the turn. The first to reach 100 wins.
#include "engine/plugin.hpp"

using namespace kingmaker;

struct Pig {
  static constexpr int kGoal = 100, kRoll = 0, kHold = 7, kMoveCapacity = 6;
  struct Position {
    std::array<int, 2> banked;
    int at_stake;
    int mover;
    bool rolling;  // the die is in the air
  };
  using Move = int;  // kRoll, kHold, or the face that comes up

  static GameInfo info() {
    return {.name = "pig",
            .seat_names = {"First", "Second"},
            .encoding = {.features = 4 * kSpan, .policy_outputs = 2},
            .menu = {.aim = "Roll and hold your way to 100. A 1 loses what is at stake."},
            .distinct_outputs = true};
  }
  static Position start() { return {{0, 0}, 0, 0, true}; }
  static int mover(Position p) { return p.mover; }

  // These two make it a game with chance.
  static bool by_chance(Position p) { return p.rolling; }
  static double probability(Position /*p*/, Move /*face*/) { return 1.0 / 6; }

  static void generate(Position p, FixedList<Move, kMoveCapacity>& moves) {
    if (std::ranges::max(p.banked) == kGoal) return;
    for (Move face = 1; face <= 6 && p.rolling; ++face) moves.push_back(face);
    if (p.rolling) return;
    moves.push_back(kRoll);
    moves.push_back(kHold);
  }
  static Position after(Position p, Move move) {
    if (move == kRoll) return {p.banked, p.at_stake, p.mover, true};
    const int stake = move == 1 ? 0 : p.at_stake + (move == kHold ? 0 : move);
    const int total = std::min(p.banked[p.mover] + stake, kGoal);
    if (move != 1 && move != kHold && total < kGoal) return {p.banked, stake, p.mover, false};
    p.banked[p.mover] = total;
    return {p.banked, 0, 1 - p.mover, true};
  }
  static Outcome outcome(Position p, bool has_move) {
    return has_move ? Outcome() : Outcome::win_for(p.banked[0] == kGoal ? 0 : 1);
  }

  static uint64_t key(Position p) {
    return scramble(1 + p.banked[0] + (p.banked[1] << 8) + (p.at_stake << 16) + (p.mover << 24) +
                    (p.rolling ? 1 << 25 : 0));
  }
  // A number sets a feature for each 4 that it holds, so that near numbers look alike.
  static constexpr int kFours = kGoal / 4, kSpan = kFours + 3;
  static void describe(Position p, FeatureSet& features) {
    features = {};
    const int own = p.banked[p.mover];
    for (int first = 0;
         const int number : {own, p.banked[1 - p.mover], p.at_stake, own + p.at_stake}) {
      for (int step = 0; step < number / 4; ++step) features.set(first + step);
      for (int step = 0; step < number % 4; ++step) features.set(first + kFours + step);
      first += kSpan;
    }
  }
  static PolicyIndex policy_index(Position /*p*/, Move move) {
    return {static_cast<uint16_t>(move == kHold ? 1 : 0), 0};
  }

  static std::string move_text(Position /*p*/, Move move) {
    return move == kRoll ? "roll" : move == kHold ? "hold" : std::to_string(move);
  }
  static std::string position_text(Position p) {
    return fmt::format("{}:{}:{}:{}:{}", "FS"[p.mover], p.banked[0], p.banked[1], p.at_stake,
                       p.rolling ? "rolls" : "chooses");
  }
  static Position parse_position(std::string_view text) {
    const auto parts = split(text, ':');
    const auto points = [&](size_t part) {
      return part < parts.size() ? static_cast<int>(integer_between("a sum", parts[part], 0, kGoal))
                                 : 0;
    };
    const Position p{
        {points(1), points(2)}, points(3), parts[0] == "S" ? 1 : 0, parts.back() == "rolls"};
    if (position_text(p) != text || p.banked[p.mover] + p.at_stake >= kGoal)
      throw Error(
          "a position is like F:40:35:12:chooses or S:0:0:0:rolls, with the mover short of 100");
    return p;
  }
  static std::string diagram(Position p, int /*seat*/) {
    return fmt::format("First {}, Second {}\nAt stake: {}\n", p.banked[0], p.banked[1], p.at_stake);
  }
};

KINGMAKER_GAME(Pig)

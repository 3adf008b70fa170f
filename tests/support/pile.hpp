// A game without a grid. Two players take one to three stones from a pile in turn,
// and whoever takes the last wins. Perfect play always leaves a multiple of four.
#pragma once

#include <string>

#include "engine/game.hpp"
#include "engine/random.hpp"
#include "io/text.hpp"

namespace example {

using namespace kingmaker;

struct Pile {
  static constexpr int kStones = 21;
  static constexpr int kMoveCapacity = 3;

  struct Position {
    int stones;
    int mover;
  };
  using Move = int;

  static GameInfo info() {
    return {.name = "pile",
            .seat_names = {"First", "Second"},
            .encoding = {.features = kStones + 1, .policy_outputs = 3}};
  }
  static Position start() { return {kStones, 0}; }
  static int mover(Position position) { return position.mover; }

  static void generate(Position position, FixedList<Move, kMoveCapacity>& moves) {
    for (Move taken = 1; taken <= 3 && taken <= position.stones; ++taken) moves.push_back(taken);
  }
  static Position after(Position position, Move taken) {
    return {position.stones - taken, 1 - position.mover};
  }
  static Outcome outcome(Position position, bool has_move) {
    return has_move ? Outcome() : Outcome::win_for(1 - position.mover);
  }

  static uint64_t key(Position position) {
    return scramble(1 + 2 * position.stones + position.mover);
  }
  static int score(Position /*position*/, int /*seat*/) { return 0; }
  static void describe(Position position, FeatureSet& features) {
    features.words[0] = bit(position.stones);
  }
  static PolicyIndex policy_index(Position /*position*/, Move taken) {
    return {static_cast<uint16_t>(taken - 1), 0};
  }

  static std::string position_text(Position position) {
    return std::to_string(position.stones) + (position.mover == 0 ? ":first" : ":second");
  }
  static Position parse_position(std::string_view text) {
    return {static_cast<int>(integer_between("the pile", split(text, ':')[0], 0, kStones)),
            text.ends_with(":second") ? 1 : 0};
  }
  static std::string move_text(Position /*position*/, Move taken) {
    return "T" + std::to_string(taken);
  }
  static std::string diagram(Position position, int /*seat*/) {
    return std::string(position.stones, 'o') + "\n";
  }
};

}  // namespace example

#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>

#include "engine/search/player.hpp"

namespace kingmaker {

/// Ends a game for two that both engines have long seen as level. Strong draughts engines spend
/// more than half of a match shuffling through such endings.
class Adjudicator {
 public:
  static constexpr int kEarliestPly = 40;
  static constexpr int kLevelScore = 10;
  static constexpr int kLevelMoves = 4;  ///< By each side.

  /// Takes what a player thought of `board`, and returns whether the game is now a draw.
  bool draws(const Thought& thought, const Board& board) {
    if (board.move_count() == 1) return false;  // engines do not search a forced move
    ++level_moves_[board.mover()];
    if (!thought.scored() || std::abs(thought.score) > kLevelScore) level_moves_ = {};
    return std::ranges::min(level_moves_) >= kLevelMoves && board.plies() >= kEarliestPly;
  }

 private:
  std::array<int, 2> level_moves_{};
};

}  // namespace kingmaker

#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>
#include <utility>

#include "engine/search/player.hpp"

namespace kingmaker {

/// Ends a game for two that both engines have long seen as level, or as won. Strong draughts
/// engines spend more than half of a match on such endings.
class Adjudicator {
 public:
  static constexpr int kLevelScore = 10;
  static constexpr int kLevelMoves = 4;  ///< By each side.

  /// Takes what a player thought of `board`, and returns whether the game is now a draw.
  bool draws(const Thought& thought, const Board& board) {
    if (board.move_count() == 1) return false;  // engines do not search a forced move
    ++level_moves_[board.mover()];
    if (!thought.scored() || std::abs(thought.score) > kLevelScore) level_moves_ = {};
    return std::ranges::min(level_moves_) >= kLevelMoves &&
           board.plies() >= board.info().earliest_draw_ply;
  }

  static constexpr int kWinningScore = 300;
  static constexpr int kWinningMoves = 2;  ///< By each side.

  /// The same for a win: returns the seat that has lost.
  std::optional<int> loser(const Thought& thought, const Board& board) {
    if (board.move_count() == 1) return std::nullopt;
    const int behind = thought.score > 0 ? 1 - board.mover() : board.mover();
    if (std::exchange(behind_, behind) != behind) winning_moves_ = {};
    ++winning_moves_[board.mover()];
    if (!thought.scored() || std::abs(thought.score) < kWinningScore) winning_moves_ = {};
    if (std::ranges::min(winning_moves_) < kWinningMoves) return std::nullopt;
    return behind;
  }

 private:
  std::array<int, 2> winning_moves_{};
  int behind_ = 0;
  std::array<int, 2> level_moves_{};
};

}  // namespace kingmaker

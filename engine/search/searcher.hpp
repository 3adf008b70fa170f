#pragma once

#include <utility>
#include <vector>

#include "engine/oracle.hpp"
#include "engine/search/player.hpp"

namespace kingmaker {

/// A player that searches, unless its oracle knows the result. A search sees only that every
/// winning move wins, and may never make progress.
class Searcher : public Player {
 public:
  /// `oracle` may be null.
  explicit Searcher(SharedOracle oracle) : oracle_(std::move(oracle)) {}

  Thought think(const Board& board, const Limits& limits) final;
  virtual Thought search(const Board& board, const Limits& limits) = 0;

 private:
  Thought keep_draw(Board& board, const Limits& limits);
  Thought play_out(Board& board, int plies, const Limits& limits) const;

  SharedOracle oracle_;
};

/// The move that wins soonest or loses latest, or else keeps the draw. The oracle must know the
/// board.
int best_known_move(const Oracle& oracle, Board& board, const std::vector<int>& excluded = {});

}  // namespace kingmaker

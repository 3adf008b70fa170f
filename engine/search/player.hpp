#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <tuple>
#include <vector>

#include "engine/board.hpp"

namespace kingmaker {

/// What a player concluded about a position.
struct Thought {
  int move = 0;
  /// Absent for a player that holds no opinion, and for a forced move played at once.
  std::optional<Value> value{};
  /// The mover's advantage: 100 x log-odds for a network, about 100 a man for a baseline.
  int score = 0;
  int depth = 0;
  uint64_t nodes = 0;
  std::vector<int> line{};      ///< The expected moves, beginning with `move`.
  bool score_reported = false;  ///< By an outside engine, which gives no value.
  bool proven = false;          ///< `value` is certain if all play their best from `move` on.

  bool scored() const { return value || score_reported; }
};

/// When to stop thinking. The first limit to be reached counts; zero is no limit.
struct Limits {
  int depth = 0;
  uint64_t nodes = 0;  ///< Simulations, for a tree search.
  double seconds = 0;
  const std::atomic<bool>* stop = nullptr;
  /// Search even a forced move, for its value.
  bool analyse = false;
  /// Root moves to leave out, to find the next best line. At least one move must remain.
  std::vector<int> excluded{};
  std::function<void(const Thought&)> on_progress{};
  /// Like `stop`, for a search's own threads.
  const std::atomic<bool>* abandon = nullptr;

  bool bounded() const { return depth > 0 || nodes > 0 || seconds > 0; }
  bool stopped() const {
    return (stop != nullptr && stop->load(std::memory_order_relaxed)) ||
           (abandon != nullptr && abandon->load(std::memory_order_relaxed));
  }
};

/// The first move with the highest merit, leaving out those in `excluded`.
template <class Merit>
int best_move(const Board& board, const std::vector<int>& excluded, Merit merit_of) {
  int best = 0;
  double best_merit = -std::numeric_limits<double>::infinity();
  for (int move = 0; move < board.move_count(); ++move) {
    if (std::ranges::count(excluded, move) > 0) continue;
    const double merit = merit_of(move);
    if (merit > best_merit) std::tie(best, best_merit) = std::pair(move, merit);
  }
  return best;
}

/// Chooses moves. Used by one thread at a time.
class Player {
 public:
  virtual ~Player() = default;

  /// Forgets earlier games, so that a game depends only on its seed and not on what came before.
  virtual void new_game(uint64_t seed) = 0;
  /// The board must have a legal move.
  virtual Thought think(const Board& board, const Limits& limits) = 0;
};

}  // namespace kingmaker

#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <limits>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "engine/board.hpp"
#include "engine/oracle.hpp"

namespace kingmaker {

// How the searches score. On alpha-beta's scale estimates are near zero, and proofs near the ends.

constexpr int kMaxSearchPly = 160;
constexpr int kMaxSearchDepth = 100;

constexpr int kInfiniteScore = 32000;
/// A win on the board, less one for each ply until it happens.
constexpr int kWinScore = 30000;
/// A win by a game's own verdict, less the same.
constexpr int kVerdictScore = 20000;
constexpr int kMaxEstimate = 10000;

constexpr bool is_proven(int score) { return score > kMaxEstimate || score < -kMaxEstimate; }

/// Whether `key` is among the last `quiet_plies` keys of the game and the search path. Searches
/// score the second occurrence as a draw: whoever could repeat once can repeat again.
inline bool repeats(const std::vector<uint64_t>& path, uint64_t key, int quiet_plies) {
  const int reach = std::min(quiet_plies, static_cast<int>(path.size()));
  return std::find(path.end() - reach, path.end(), key) != path.end();
}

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
  bool learned = false;         ///< `value` comes from a network, and so from its self-play.
  bool from_book = false;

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

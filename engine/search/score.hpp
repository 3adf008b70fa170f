// How the searches score. On alpha-beta's scale estimates are near zero, and proofs near the ends.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <vector>

namespace kingmaker {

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

}  // namespace kingmaker

// Alpha-beta's scale: estimates near zero, proven results near the ends.
#pragma once

#include <cstdlib>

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

}  // namespace kingmaker

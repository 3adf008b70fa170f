#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace kingmaker {

/// Whether `key` is among the last `quiet_plies` keys of the game and the search path. Searches
/// score the second occurrence as a draw: whoever could repeat once can repeat again.
inline bool repeats(const std::vector<uint64_t>& path, uint64_t key, int quiet_plies) {
  const int reach = std::min(quiet_plies, static_cast<int>(path.size()));
  return std::find(path.end() - reach, path.end(), key) != path.end();
}

}  // namespace kingmaker

#pragma once

#include <algorithm>
#include <array>
#include <mutex>
#include <vector>

#include "engine/games/draughts/tablebase/balance_file.hpp"
#include "engine/random.hpp"

namespace kingmaker::draughts {

/// The blocks that were last read, for any number of threads. It takes its memory as it fills.
class BlockCache {
 public:
  explicit BlockCache(size_t megabytes) : sets_((megabytes << 20) / kBlockEntries / kWays) {}

  /// An entry of the block called `key`, which is not 0. `read` gives the block if it is not here.
  template <class Read>
  Entry entry(uint64_t key, size_t at, const Read& read) {
    Set& set = sets_[(scramble(key) >> 32) * sets_.size() >> 32];
    const std::scoped_lock lock(set.mutex);
    auto way = static_cast<size_t>(std::ranges::find(set.keys, key) - set.keys.begin());
    if (way == kWays) {
      way = set.next++ % kWays;
      set.blocks[way] = read();
      set.keys[way] = key;
    }
    return set.blocks[way][at];
  }

 private:
  static constexpr size_t kWays = 4;

  struct Set {
    std::mutex mutex;
    std::array<uint64_t, kWays> keys{};
    size_t next = 0;  // the oldest
    std::array<Block, kWays> blocks;
  };

  std::vector<Set> sets_;
};

}  // namespace kingmaker::draughts

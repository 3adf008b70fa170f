#pragma once

#include <algorithm>
#include <array>
#include <mutex>
#include <string>
#include <vector>

#include "engine/games/draughts/tablebase/balance_file.hpp"
#include "engine/oracle.hpp"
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

/// The entries of all endings up to some size, in a file for each balance. The small ones, which
/// every search meets, are held in memory. The others are read a block at a time.
class TableStore {
 public:
  /// Small files that are missing or damaged are built. So are large ones if the request allows
  /// it, and only then are those checked in full. What a file of format 1 holds is taken from it.
  TableStore(const Variant& variant, const TableRequest& request, int small_pieces);

  /// Throws if the entry's block is damaged.
  Entry entry_of(const Position& position) const { return entry_of(position, cache_); }

 private:
  struct Part {
    BalanceFile file;
    std::vector<Block> held{};
  };

  bool is_small(const Balance& balance) const {
    return balance.material().pieces() <= small_pieces_;
  }
  bool open(Part& part, const TableRequest& request) const;
  void build(const Variant& variant, const std::vector<Balance>& missing,
             const TableRequest& request);
  Entry entry_of(const Position& position, BlockCache& cache) const;
  Block block_of(const BalanceFile& file, size_t number) const;
  [[noreturn]] void refuse_damaged(const BalanceFile& file) const;

  int small_pieces_;
  std::string advice_;
  std::vector<Part> parts_;
  std::array<uint8_t, Material::kSlots> part_of_{};
  mutable BlockCache cache_;
};

}  // namespace kingmaker::draughts

#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace kingmaker {

/// The positions that the threads of one search are in. A thread leaves a move for last if another
/// is searching it, and then finds its result in the table (Kerrigan's simplified ABDADA). A lost
/// or stale claim only changes the order of moves.
class Claims {
 public:
  /// Shallower searches are over before sharing them could pay.
  static constexpr int kLeastDepth = 4;

  bool taken(uint64_t key) { return slot(key).load(std::memory_order_relaxed) == key; }
  void take(uint64_t key) { slot(key).store(key, std::memory_order_relaxed); }
  void release(uint64_t key) { slot(key).store(0, std::memory_order_relaxed); }

 private:
  std::atomic<uint64_t>& slot(uint64_t key) { return slots_[key % slots_.size()]; }

  std::array<std::atomic<uint64_t>, 4096> slots_{};
};

}  // namespace kingmaker

#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "engine/random.hpp"
#include "engine/search/player.hpp"

namespace kingmaker {

/// Results of earlier searches. An entry is one word, so threads share the table without locks.
class TranspositionTable {
 public:
  static constexpr int kNoMove = 511;
  enum Bound : uint8_t { kLower = 1, kUpper = 2, kExact = kLower | kUpper };

  struct Entry {
    int score;
    int depth;
    int move;
    Bound bound;

    bool settles(int alpha, int beta) const {
      return ((bound & kLower) != 0 && score >= beta) || ((bound & kUpper) != 0 && score <= alpha);
    }
  };

  explicit TranspositionTable(int megabytes)
      : slots_(std::bit_floor((static_cast<size_t>(megabytes) << 20) / sizeof(uint64_t))) {}

  /// Empties the table for a new game. Clearing it would cost more than a whole quick game, so
  /// this changes the check bits instead: old entries stop matching, and a slot's next entry
  /// always replaces them.
  void forget() { salt_ = scramble(salt_ + 1); }

  void prefetch(uint64_t key) const { __builtin_prefetch(&slots_[index_of(key)]); }

  std::optional<Entry> find(uint64_t key, int ply) const {
    const auto packed =
        std::bit_cast<Packed>(slots_[index_of(key)].load(std::memory_order_relaxed));
    if (packed.check != check_of(key) || packed.bound == 0) return std::nullopt;
    return Entry{from_node(static_cast<int16_t>(packed.score), -ply),
                 static_cast<int>(packed.depth), static_cast<int>(packed.move),
                 static_cast<Bound>(packed.bound)};
  }

  void store(uint64_t key, int ply, const Entry& entry) {
    const Packed packed{check_of(key), static_cast<uint16_t>(from_node(entry.score, ply)),
                        static_cast<uint64_t>(std::clamp(entry.depth, 0, 127)),
                        static_cast<uint64_t>(entry.move), entry.bound};
    slots_[index_of(key)].store(std::bit_cast<uint64_t>(packed), std::memory_order_relaxed);
  }

 private:
  struct Packed {
    uint64_t check : 30;
    uint64_t score : 16;
    uint64_t depth : 7;
    uint64_t move : 9;
    uint64_t bound : 2;
  };

  /// Proven scores count plies from the root; the table counts them from the node.
  static int from_node(int score, int ply) {
    return is_proven(score) ? score + (score > 0 ? ply : -ply) : score;
  }

  size_t index_of(uint64_t key) const { return key & (slots_.size() - 1); }
  uint64_t check_of(uint64_t key) const { return (key ^ salt_) >> 34; }

  std::vector<std::atomic<uint64_t>> slots_;
  uint64_t salt_ = 0;
};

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

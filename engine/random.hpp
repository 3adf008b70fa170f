#pragma once

#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

namespace kingmaker {

/// A bijection on 64 bits in which every input bit reaches every output bit.
constexpr uint64_t scramble(uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9ULL;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebULL;
  return bits ^ (bits >> 31);
}

/// The seed of the `index`-th independent stream under `seed`.
constexpr uint64_t substream(uint64_t seed, uint64_t index) {
  return scramble(scramble(seed + 0x9e3779b97f4a7c15ULL) + index);
}

/// SplitMix64. The distributions of <random> differ between standard libraries, and seeded
/// openings and ladders must not.
class Random {
 public:
  explicit Random(uint64_t seed = 0) : state_(seed) {}

  uint64_t bits() { return scramble(state_ += 0x9e3779b97f4a7c15ULL); }

  /// Uniform in [0, bound).
  int below(int bound) { return static_cast<int>(((bits() >> 32) * bound) >> 32); }

  /// Uniform in (0, 1), both ends excluded.
  float uniform() { return (static_cast<float>(bits() >> 41) + 0.5F) * 0x1p-23F; }

  /// Uniform in [0, 1), finely enough for the rarest roll.
  double fraction() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

  float gumbel() { return -std::log(-std::log(uniform())); }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (int left = static_cast<int>(items.size()); left > 1; --left) {
      std::swap(items[left - 1], items[below(left)]);
    }
  }

 private:
  uint64_t state_;
};

}  // namespace kingmaker

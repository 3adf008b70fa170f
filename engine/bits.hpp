#pragma once

#include <bit>
#include <cstdint>

namespace kingmaker {

/// Lets `for` walk the indices of the set bits of a word, lowest first.
class SetBits {
 public:
  constexpr explicit SetBits(uint64_t bits) : bits_(bits) {}

  constexpr SetBits begin() const { return *this; }
  static constexpr SetBits end() { return SetBits(0); }
  constexpr int operator*() const { return std::countr_zero(bits_); }
  constexpr void operator++() { bits_ &= bits_ - 1; }
  constexpr bool operator==(const SetBits&) const = default;

 private:
  uint64_t bits_;
};

constexpr uint64_t bit(int index) { return uint64_t{1} << index; }

}  // namespace kingmaker

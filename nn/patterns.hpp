// Patterns of neighbouring squares. Each way to fill a window of the grid with men has an entry in
// a table, which is added to the logits of the two seats' wins. A table learns a formation from the
// positions that have it, where the layers need many more.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/encoding.hpp"

namespace kingmaker {

/// A window's entry is a number in base 3, with a digit for each square: 1 for the mover's first
/// plane, and 2 for the other seat's. So the entries are linear in the features.
struct Patterns {
  static constexpr int kColumns = 4;
  static constexpr int kMostRows = 5;
  static constexpr int kMostSquares = 10;
  static constexpr int kMostEntries = 1 << 22;
  static constexpr int kSeats = 2;
  static constexpr const char* kTensor = "pattern.weight";  ///< [entries, kSeats]

  /// The windows have so many rows, and overlap by about half. Throws if the game has no grid or
  /// more than two seats, or if a window has too many squares.
  Patterns(const Encoding& encoding, int rows);

  int windows() const { return static_cast<int>(firsts.size()); }

  /// Adds a feature to each window's entry, or with a `sign` of -1 takes it away.
  void add(int feature, int sign, std::span<int32_t> found) const {
    const int32_t* row = &codes[feature * found.size()];
    for (int32_t& entry : found) entry += sign * *row++;
  }
  /// Features that are no position may have both seats on one square.
  int32_t within_table(int32_t entry) const { return std::min(entry, entries - 1); }

  int32_t entries = 0;
  std::vector<int32_t> firsts;  ///< Each window's entry when it is empty.
  std::vector<int32_t> codes;   ///< [features, windows]
};

}  // namespace kingmaker

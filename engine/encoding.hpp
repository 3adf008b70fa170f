// How a game describes itself to a network: plain indices, so that networks know no game.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <bit>
#include "engine/bits.hpp"
#include "engine/fixed_list.hpp"

namespace kingmaker {

constexpr int kMaxFeatures = 1024;
constexpr int kMaxMoves = 500;

/// The active features of a position as seen from the mover's seat, one bit each.
struct FeatureSet {
  std::array<uint64_t, kMaxFeatures / 64> words{};

  void set(int feature) {
    require_room(feature, kMaxFeatures, "a feature");
    words[feature / 64] |= bit(feature % 64);
  }
  bool test(int feature) const { return (words[feature / 64] & bit(feature % 64)) != 0; }
  /// The active features in the first words, which are those that a game writes.
  int count(int used_words) const {
    int active = 0;
    for (int word = 0; word < used_words; ++word) active += std::popcount(words[word]);
    return active;
  }
  bool operator==(const FeatureSet&) const = default;
};

/// A move's logit is policy output `first`, plus output `second` in a game with two factors.
struct PolicyIndex {
  uint16_t first;
  uint16_t second;
};

/// Where a feature lies on the board. A negative row means the whole plane.
struct GridCell {
  int plane = 0;
  int row = 0;
  int column = 0;
  bool operator==(const GridCell&) const = default;
};

/// The board as a convolutional network sees it. Empty for a game without one.
struct Grid {
  int rows = 0;
  int columns = 0;
  std::vector<GridCell> features;
  std::vector<GridCell> policy;
  bool operator==(const Grid&) const = default;
};

struct Encoding {
  int seats = 2;
  int features = 0;
  int policy_outputs = 0;
  int policy_factors = 1;  ///< How many of a PolicyIndex's members count: 1 or 2.
  Grid grid{};

  int feature_words() const { return (features + 63) / 64; }
  /// Each seat's win, counted from the mover, and then the draw.
  int outcomes() const { return seats + 1; }
  bool operator==(const Encoding&) const = default;
};

/// A change of the board that changes nothing in the game: where each feature and each policy
/// output goes.
struct Symmetry {
  std::vector<int> features;
  std::vector<int> policy;
};

/// A grid with `planes` planes of features, each of them row by row from the top, and a policy
/// output for each cell in the same order.
Grid plain_grid(int rows, int columns, int planes);

/// Symmetries of a grid: left for right, top for bottom, and rows for columns. What lies on a whole
/// plane stays. They throw if a cell has no image.
Symmetry mirror(const Grid& grid);
Symmetry flip(const Grid& grid);
Symmetry transposition(const Grid& grid);

/// Numbers the features and policy outputs of a game on a grid. Rows count from the top.
struct GridLayout {
  struct Direction {
    int down = 0;
    int across = 0;
    bool operator==(const Direction&) const = default;
  };

  int rows = 0;
  int columns = 0;
  int planes = 0;  ///< Each has a feature for every cell.
  /// Every cell has a policy output for each of these. With none it has one.
  std::vector<Direction> directions{};
  int flags = 0;        ///< Features off the board.
  int other_moves = 0;  ///< Policy outputs off the board, such as a pass.

  int feature(int plane, int row, int column) const {
    return (plane * rows + row) * columns + column;
  }
  int flag(int index) const { return feature(planes, 0, index); }
  /// `direction` is a place in `directions`.
  PolicyIndex move(int row, int column, int direction = 0) const {
    return {static_cast<uint16_t>(feature(direction, row, column)), 0};
  }
  PolicyIndex other_move(int index) const { return move(0, index, move_planes()); }

  Encoding encoding(int seats = 2) const;
  /// They turn the directions with the board, and throw if one has no image.
  Symmetry mirror() const;
  Symmetry flip() const;
  Symmetry transposition() const;

 private:
  int move_planes() const { return directions.empty() ? 1 : static_cast<int>(directions.size()); }
  Symmetry turned(Symmetry (*of_grid)(const Grid&), Direction (*image_of)(Direction)) const;
};

}  // namespace kingmaker

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/encoding.hpp"

namespace kingmaker {

/// A game's features and policy as the planes of a convolutional network, by two lists of indices.
struct Planes {
  /// Throws if the game has no grid, or one that does not fit it.
  explicit Planes(const Encoding& encoding);

  int rows;
  int columns;
  int inputs = 0;  ///< The features' planes, and a last one that is 1 on the board.
  int outputs = 0;
  /// For [inputs, rows, columns]: an index into the features followed by a 0 and a 1.
  std::vector<int64_t> sources;
  /// For each policy output: an index into [outputs, rows, columns].
  std::vector<int64_t> policy;

  int cells() const { return rows * columns; }
};

/// "plane,row,column plane,row,column ..."
std::string cells_text(const std::vector<GridCell>& cells);
std::vector<GridCell> parse_cells(std::string_view text);

}  // namespace kingmaker

#include "engine/encoding.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "io/error.hpp"

namespace kingmaker {
namespace {

Symmetry symmetry_by(const Grid& grid, const std::function<GridCell(GridCell)>& image_of) {
  const auto images = [&](const std::vector<GridCell>& cells) {
    std::vector<int> indices;
    for (const GridCell cell : cells) {
      const int own = static_cast<int>(indices.size());
      const GridCell image = cell.row < 0 ? cell : image_of(cell);
      const auto found = std::ranges::find(cells, image);
      if (found == cells.end())
        throw Error("the grid is not symmetric at row {}, column {}", cell.row, cell.column);
      indices.push_back(image == cell ? own : static_cast<int>(found - cells.begin()));
    }
    return indices;
  };
  return {images(grid.features), images(grid.policy)};
}

}  // namespace

Grid plain_grid(int rows, int columns, int planes) {
  Grid grid{rows, columns, {}, {}};
  for (int index = 0; index < planes * rows * columns; ++index)
    grid.features.push_back({index / (rows * columns), index / columns % rows, index % columns});
  grid.policy.assign(grid.features.begin(), grid.features.begin() + rows * columns);
  return grid;
}

Symmetry mirror(const Grid& grid) {
  return symmetry_by(grid, [&](GridCell at) {
    return GridCell{at.plane, at.row, grid.columns - 1 - at.column};
  });
}

Symmetry flip(const Grid& grid) {
  return symmetry_by(grid, [&](GridCell at) {
    return GridCell{at.plane, grid.rows - 1 - at.row, at.column};
  });
}

Symmetry transposition(const Grid& grid) {
  return symmetry_by(grid, [](GridCell at) { return GridCell{at.plane, at.column, at.row}; });
}

Encoding GridLayout::encoding(int seats) const {
  Grid grid = plain_grid(rows, columns, planes);
  grid.policy = plain_grid(rows, columns, move_planes()).features;
  for (int index = 0; index < flags; ++index) grid.features.push_back({planes + index, -1, -1});
  for (int index = 0; index < other_moves; ++index)
    grid.policy.push_back({move_planes() + index, rows / 2, columns / 2});
  return {seats, flag(flags), other_move(other_moves).first, 1, grid};
}

Symmetry GridLayout::turned(Symmetry (*of_grid)(const Grid&),
                            Direction (*image_of)(Direction)) const {
  const int cells = rows * columns;
  Grid grid = encoding().grid;
  grid.policy.resize(cells);
  Symmetry symmetry = of_grid(grid);
  const std::vector<int> places = std::exchange(symmetry.policy, {});
  for (const Direction way : directions.empty() ? std::vector<Direction>(1) : directions) {
    const auto image = std::ranges::find(directions, image_of(way));
    if (image == directions.end() && !directions.empty())
      throw Error("the direction {} down, {} across has no image", way.down, way.across);
    const auto plane = static_cast<int>(image - directions.begin());
    for (const int place : places) symmetry.policy.push_back(plane * cells + place);
  }
  for (int index = 0; index < other_moves; ++index)
    symmetry.policy.push_back(other_move(index).first);
  return symmetry;
}

Symmetry GridLayout::mirror() const {
  return turned(kingmaker::mirror, [](Direction way) { return Direction{way.down, -way.across}; });
}

Symmetry GridLayout::flip() const {
  return turned(kingmaker::flip, [](Direction way) { return Direction{-way.down, way.across}; });
}

Symmetry GridLayout::transposition() const {
  return turned(kingmaker::transposition, [](Direction way) {
    return Direction{way.across, way.down};
  });
}

}  // namespace kingmaker

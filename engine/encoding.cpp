#include "engine/encoding.hpp"

#include <algorithm>
#include <functional>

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

}  // namespace kingmaker

#include "nn/planes.hpp"

#include <algorithm>

#include "io/error.hpp"
#include "io/text.hpp"

namespace kingmaker {
namespace {

constexpr int kMaxExtent = 64;  // of rows and of columns

}  // namespace

Planes::Planes(const Encoding& encoding)
    : rows(encoding.grid.rows), columns(encoding.grid.columns) {
  const Grid& grid = encoding.grid;
  if (grid.features.empty()) throw UsageError("a residual network needs a game on a grid");
  const auto inside = [&](GridCell cell) {
    return cell.row >= 0 && cell.row < rows && cell.column >= 0 && cell.column < columns;
  };
  if (std::max(rows, columns) > kMaxExtent || std::ssize(grid.features) != encoding.features ||
      std::ssize(grid.policy) != encoding.policy_outputs ||
      !std::ranges::all_of(grid.policy, inside) ||
      !std::ranges::all_of(grid.features,
                           [&](GridCell cell) { return cell.row < 0 || inside(cell); })) {
    throw Error("its grid does not fit its features");
  }
  inputs = std::ranges::max(grid.features, {}, &GridCell::plane).plane + 2;
  outputs = std::ranges::max(grid.policy, {}, &GridCell::plane).plane + 1;
  const auto index_of = [&](int plane, GridCell cell) {
    return int64_t{plane} * cells() + cell.row * columns + cell.column;
  };
  sources.assign(static_cast<size_t>(inputs) * cells(), encoding.features);
  for (int feature = 0; feature < encoding.features; ++feature) {
    const GridCell cell = grid.features[feature];
    if (cell.row < 0) {
      std::fill_n(sources.begin() + index_of(cell.plane, {}), cells(), feature);
    } else {
      sources[index_of(cell.plane, cell)] = feature;
      sources[index_of(inputs - 1, cell)] = encoding.features + 1;
    }
  }
  for (const GridCell cell : grid.policy) policy.push_back(index_of(cell.plane, cell));
}

std::string cells_text(const std::vector<GridCell>& cells) {
  std::vector<std::string> texts;
  texts.reserve(cells.size());
  for (const auto& [plane, row, column] : cells)
    texts.push_back(fmt::format("{},{},{}", plane, row, column));
  return join(texts, " ");
}

std::vector<GridCell> parse_cells(std::string_view text) {
  std::vector<GridCell> cells;
  for (const std::string_view cell : words(text)) {
    const std::vector<std::string_view> parts = split(cell, ',');
    if (parts.size() != 3) throw Error("'{}' is not a plane, a row and a column", excerpt(cell));
    const auto number = [&](int part, int least) {
      return static_cast<int>(integer_between("a cell of the grid", parts[part], least,
                                              part == 0 ? kMaxFeatures : kMaxExtent));
    };
    cells.push_back({number(0, 0), number(1, -1), number(2, -1)});
  }
  return cells;
}

}  // namespace kingmaker

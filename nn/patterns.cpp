#include "nn/patterns.hpp"

#include <map>

#include "io/error.hpp"
#include "nn/planes.hpp"

namespace kingmaker {
namespace {

/// The last window is flush with the edge.
std::vector<int> window_starts(int extent, int size) {
  std::vector<int> starts;
  for (int start = 0; start + size < extent; start += std::max(size / 2, 1))
    starts.push_back(start);
  starts.push_back(std::max(extent - size, 0));
  return starts;
}

}  // namespace

Patterns::Patterns(const Encoding& encoding, int rows) {
  const Grid& grid = encoding.grid;
  if (grid.features.empty() || encoding.seats != kSeats)
    throw UsageError("patterns need a game for two on a grid");
  const int second_seat = std::max((Planes(encoding).inputs - 1) / kSeats, 1);
  const std::vector<int> tops = window_starts(grid.rows, rows);
  const std::vector<int> lefts = window_starts(grid.columns, kColumns);
  const size_t count = tops.size() * lefts.size();
  codes.resize(encoding.features * count);
  for (size_t window = 0; window < count; ++window) {
    std::map<int, int32_t> places;  // of the squares, row by row: each one's power of 3
    const auto place_of = [&](GridCell cell) {
      const int row = cell.row - tops[window / lefts.size()];
      const int column = cell.column - lefts[window % lefts.size()];
      const bool counts = row >= 0 && row < rows && column >= 0 && column < kColumns &&
                          (cell.plane == 0 || cell.plane == second_seat);
      return counts ? &places[row * kColumns + column] : nullptr;
    };
    std::ranges::for_each(grid.features, place_of);
    int32_t size = 1;
    for (auto& place : places) {
      if (std::ssize(places) > kMostSquares || entries > kMostEntries) {
        throw UsageError(
            "patterns of {} rows are too large for this grid: lower network.pattern_rows", rows);
      }
      place.second = size;
      size *= 3;
    }
    for (int feature = 0; feature < encoding.features; ++feature) {
      if (const int32_t* power = place_of(grid.features[feature]))
        codes[feature * count + window] = *power * (grid.features[feature].plane == 0 ? 1 : 2);
    }
    firsts.push_back(entries);
    entries += size;
  }
}

}  // namespace kingmaker

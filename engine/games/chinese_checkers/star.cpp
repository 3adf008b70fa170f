#include "engine/games/chinese_checkers/star.hpp"

#include <algorithm>

#include "io/text.hpp"

namespace kingmaker::chinese_checkers {
namespace {

struct Axial {
  int column;
  int row;
};

/// The star is the union of two large triangles.
constexpr bool on_star(Axial at) {
  const int third = -at.column - at.row;
  return std::max({at.column, at.row, third}) <= 4 || std::min({at.column, at.row, third}) >= -4;
}

constexpr Axial turned_anticlockwise(Axial at) { return {at.column + at.row, -at.column}; }

constexpr int steps_between(Axial a, Axial b) {
  const int columns = a.column - b.column;
  const int rows = a.row - b.row;
  return std::max({columns, -columns, rows, -rows, columns + rows, -columns - rows});
}

constexpr Star build_star() {
  Star star;
  std::array<std::array<Hole, kRows>, kRows> hole_at{};
  int count = 0;
  for (int row = -8; row <= 8; ++row) {
    for (int column = -8; column <= 8; ++column) {
      if (!on_star({column, row})) continue;
      star.row[count] = row;
      star.column[count] = column;
      hole_at[row + 8][column + 8] = static_cast<Hole>(count++);
    }
  }
  const auto find = [&](Axial at) -> Hole {
    return on_star(at) ? hole_at[at.row + 8][at.column + 8] : kOffBoard;
  };
  star.neighbour[kOffBoard].fill(kOffBoard);
  for (int hole = 0; hole < kHoles; ++hole) {
    const Axial at{star.column[hole], star.row[hole]};
    star.steps_to_tip[hole] = steps_between(at, {-4, 8});
    Axial step{1, 0};
    Axial view = at;
    for (int turn = 0; turn < kPoints; ++turn) {
      star.neighbour[hole][turn] = find({at.column + step.column, at.row + step.row});
      const Hole seen = star.seen_from[turn][hole] = find(view);
      if (seen < kPegs) star.triangle[turn][seen] = static_cast<Hole>(hole);
      step = turned_anticlockwise(step);
      view = turned_anticlockwise(view);
    }
  }
  return star;
}

int first_in_row(int row) {
  return static_cast<int>(std::ranges::lower_bound(kStar.row, row) - kStar.row.begin());
}

}  // namespace

constinit const Star kStar = build_star();

std::string hole_name(Hole hole) {
  const int row = kStar.row[hole];
  return static_cast<char>('a' + row + 8) + std::to_string(hole - first_in_row(row) + 1);
}

std::optional<Hole> parse_hole(std::string_view name) {
  const std::string text = lowercase(name);
  if (text.size() < 2 || text[0] < 'a' || text[0] >= 'a' + kRows) return std::nullopt;
  const int row = text[0] - 'a' - 8;
  const int64_t place = to_integer(text.substr(1)).value_or(0);
  if (place < 1 || place > first_in_row(row + 1) - first_in_row(row)) return std::nullopt;
  return static_cast<Hole>(first_in_row(row) + place - 1);
}

}  // namespace kingmaker::chinese_checkers

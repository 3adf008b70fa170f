// The geometry of the 121-hole star. Holes are numbered row by row from the top, and its six
// points clockwise from the top.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace kingmaker::chinese_checkers {

constexpr int kHoles = 121;
constexpr int kPegs = 10;
constexpr int kPoints = 6;
constexpr int kRows = 17;
/// Stands for every hole beyond the edge, so that walks over the board need no test for it.
constexpr int kOffBoard = kHoles;

using Hole = uint8_t;

struct Star {
  /// Axial coordinates from the centre: `row` grows downwards and `column` to the right, and
  /// a hole is drawn at 2 x column + row half-spaces from the middle.
  std::array<int, kHoles> row{};
  std::array<int, kHoles> column{};
  std::array<std::array<Hole, 6>, kHoles + 1> neighbour{};
  std::array<std::array<Hole, kPegs>, kPoints> triangle{};
  /// [point][hole]: where the hole lies once the star is turned to put that point at the top.
  std::array<std::array<Hole, kHoles>, kPoints> seen_from{};
  /// Steps from a hole to the bottom tip, the far end of the top point's goal.
  std::array<int, kHoles> steps_to_tip{};
};

extern const Star kStar;

/// A letter for the row, a to q, and the place in the row: "a1" is the top tip, "i5" the centre.
std::string hole_name(Hole hole);
std::optional<Hole> parse_hole(std::string_view name);

}  // namespace kingmaker::chinese_checkers

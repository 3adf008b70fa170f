// What each game calls its squares and its sides, and how it draws its board.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/games/draughts/position.hpp"

namespace kingmaker::draughts {

constexpr int white_seat(const Variant& variant) { return variant.white_starts ? 0 : 1; }
constexpr std::string_view colour_of(const Variant& variant, int seat) {
  return seat == white_seat(variant) ? "White" : "Black";
}

/// The number of the square on bit `at`. Games with lettered squares have numbers too.
int number_of(const Variant& variant, int at);
std::string name_of(const Variant& variant, int at);

std::optional<int> numbered_square(const Variant& variant, int64_t number);
/// Letters count from the left of the side that moves first. Only the small board has them.
std::optional<int> lettered_square(const Variant& variant, char file, char rank);

/// The pieces beside the names of the squares.
std::string diagram_of(const Variant& variant, const Position& position, int seat_below);

}  // namespace kingmaker::draughts

// Squares, positions and moves as draughts players write them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/drawing.hpp"
#include "engine/fixed_list.hpp"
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
/// With White at the bottom.
Drawing drawing_of(const Variant& variant, const Position& position);
Position position_with(const Variant& variant, std::span<const Drawing::Piece> pieces, int mover);

/// Reads "B:W21,22,K30:B1-12" or "W:Wa1,Kc3:Bh8". Throws for bad syntax and for an impossible
/// position.
Position parse_fen(const Variant& variant, std::string_view text);
std::string fen_of(const Variant& variant, const Position& position);
/// With the counts towards a draw that have begun.
std::string saved_fen_of(const Variant& variant, const Position& position);

/// The bits of the squares on which a piece stands during a move, the first and the last included.
using Stops = FixedList<int, 22>;

/// Where a flying king goes straight on, it stops just behind its victim, as PDN has it. Only
/// flying kings need the position.
Stops stops_of(const Variant& variant, const Position& position, const Move& move);
std::vector<std::string> route_of(const Variant& variant, const Position& position,
                                  const Move& move);

/// Every way to make the move, up to a thousand.
std::vector<std::vector<std::string>> routes_of(const Variant& variant, const Position& position,
                                                const Move& move);

/// "32-28" or "c3:e5". A capture has all its stops if another has the same ends.
std::string text_of(const Variant& variant, const Position& position, const Move& move);

/// The moves that `text` could mean. Any of "-", "x" and ":" or a space may part the squares, and
/// a capture may leave out squares between its ends. Paths with one result count once. Squares may
/// be numbered or lettered, and numbers of two digits each need no separator. In a lettered game
/// the first square may be only its file, as in "cd4".
std::vector<int> matching_moves(const Variant& variant, const Position& position,
                                std::span<const Move> moves, std::string_view text);

}  // namespace kingmaker::draughts

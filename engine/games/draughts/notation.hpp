// Moves as draughts players write them.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/fixed_list.hpp"
#include "engine/games/draughts/position.hpp"

namespace kingmaker::draughts {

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

// Positions and moves as checkers players write them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/games/checkers/position.hpp"

namespace kingmaker::checkers {

/// Reads "B:W21,22,K30:B1-12". Throws for bad syntax and for an impossible position.
Position parse_fen(std::string_view text);
std::string fen_of(const Position& position);

/// The squares on which the piece stands during a move, the first and the last included.
FixedList<int, 12> path_of(const Move& move);
/// "11-15", or a jump with its whole path: "18x9x2".
std::string text_of(const Move& move);

/// The moves that `text` could mean. Any of "-", "x" and ":" or a space may part the squares, and
/// a jump may leave out squares between its ends. Paths with one result count once. Squares may be
/// lettered, with Black's corner at a1, or have two digits each and no separator.
std::vector<int> matching_moves(const Moves& moves, std::string_view text);

std::string diagram_of(const Position& position, int side_below);

}  // namespace kingmaker::checkers

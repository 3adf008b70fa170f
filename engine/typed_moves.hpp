// Lists of moves as people type them, outside PDN.
#pragma once

#include <string>
#include <string_view>

#include "engine/board.hpp"

namespace kingmaker {

/// If `next` goes on from where `move` ends, as in "9x18 18x27", and cannot be a turn of its own,
/// adds it to `move` and returns true.
bool join_leg(std::string& move, std::string_view next, const Board& board);

/// Plays moves that spaces, commas or semicolons part. Move numbers and marks are passed over, and
/// anything else throws.
void play_typed_moves(std::string_view text, Board& board);

}  // namespace kingmaker

// A bare position or list of moves, as a person types or pastes it.
#pragma once

#include <string>
#include <string_view>

#include "engine/rules.hpp"

namespace kingmaker {

/// Plays the moves, which may end in a result. Throws for the first word that is neither.
void play_typed_game(std::string_view text, Board& board);

/// The list as PDN. PDN's own reader would pass over a mistyped move as prose or a result, so the
/// list is played first. If no game is `chosen`, it is of the default game, or else of the only one
/// in which it is legal. If there is none, the error is that of the one in which it gets furthest.
std::string typed_game_pdn(std::string_view text, const SharedRules& chosen);

/// The position that is all that the text holds, or else null. If no game is `chosen`, it is of the
/// first variant that reads it. A text that only looks like a position throws the error of the
/// variant whose positions it resembles most.
std::unique_ptr<Board> typed_position(std::string_view text, const SharedRules& chosen);

}  // namespace kingmaker

// Players that leave some of their moves to chance.
#pragma once

#include <memory>

#include "engine/search/player.hpp"

namespace kingmaker {

/// Where chance decides, its move is a roll by the seed of its game. Only in analysis does it ask
/// `player`, for the value before the roll.
std::unique_ptr<Player> with_dice(std::unique_ptr<Player> player);

/// Takes a next best move half of the time, by the seed of its game, for as long as all that this
/// has given away in the game stays within `points` of Thought::score.
std::unique_ptr<Player> with_variety(std::unique_ptr<Player> player, int points);

}  // namespace kingmaker

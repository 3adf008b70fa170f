// The rules that draw a game which goes on too long.
#pragma once

#include "engine/games/draughts/position.hpp"

namespace kingmaker::draughts {

/// Whether any game could have a count running, which saves most positions the look at each.
inline bool is_counted_ending(const Position& position) {
  return position.both_have_kings() &&
         (std::popcount(position.occupied()) <= kMostPiecesInBalance ||
          std::has_single_bit(position.own) || std::has_single_bit(position.enemy));
}

/// Sets the counts of `next`, which a move has made of `before`.
void count_on(const Variant& variant, const Position& before, Position& next);

/// The plies that may still be played before a count draws the game, if none restarts. A lone king
/// may be driven off the long diagonal, so for `only_certain` that count is left out.
int plies_left(const Variant& variant, const Position& position, bool only_certain = false);

/// Whether a count against a lone king has run on over the move that led to `position`.
bool hunt_goes_on(const Variant& variant, const Position& position);

}  // namespace kingmaker::draughts

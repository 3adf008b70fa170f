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

/// A figure for each count: that of the quiet plies, and then each countdown.
using ByCount = std::array<uint8_t, 1 + kMostCountdowns>;
constexpr uint8_t kUncounted = UINT8_MAX;

/// The plies that each count has run.
inline ByCount plies_counted(const Position& position) {
  ByCount counted{position.quiet_plies};
  for (int index = 0; index < kMostCountdowns; ++index)
    counted[1 + index] = position.counted[index];
  return counted;
}

/// Whether every count is at its start, so that no path to the position could have left more time.
inline bool is_fresh(const Position& position) { return plies_counted(position) == ByCount{}; }

/// The plies that may still be played before each count draws the game, if it does not restart.
/// One that does not apply has kUncounted.
ByCount plies_left(const Variant& variant, const Position& position);

/// The count that the distances of the endgame tables run against: the one against a lone king if
/// there is one, and else that of the quiet plies.
int pacing_count(const Variant& variant, const Position& position);

/// Whether a count applies that such a distance says nothing of.
bool has_unpaced_count(const Variant& variant, const Position& position);

/// Whether a count against a lone king has run on over the move that led to `position`.
bool hunt_goes_on(const Variant& variant, const Position& position);

}  // namespace kingmaker::draughts

// Opponents of a person's size.
#pragma once

#include <span>
#include <string_view>

#include "engine/rules.hpp"

namespace kingmaker {

/// How well an engine plays. Even one ply on a trained network beats most people, so the low levels
/// also overlook moves, as people do. Unlike a random move, that still heads for the goal in
/// a race. As people do, they look before they move: they fall for shots, but put no piece where it
/// is simply taken.
struct Level {
  std::string_view id;
  std::string_view name;
  double oversight;  ///< The chance of not seeing each legal move.
  uint64_t nodes;    ///< Zero is no limit.
  bool tables;       ///< Whether it knows endings, and against a person openings.
  int elo;           ///< On the ladder of the default game, as docs/playing.md gives it.

  /// Whether it stands for the level that a person's results have led to.
  bool adaptive() const { return id == "adaptive"; }
  /// `searcher`, with the nodes and the oversights of this level, which has to limit them.
  std::unique_ptr<Player> played_by(std::unique_ptr<Player> searcher, const Rules& rules) const;
};

/// Weakest first, without the adaptive one.
std::span<const Level> levels();
/// Throws UsageError for an unknown id.
const Level& level_named(std::string_view id);

/// The level of a person's first game against the adaptive one.
const Level& first_adaptive_level();
/// One up after the person has won and one down after a loss, so that they come to win half.
const Level& level_after(const Level& level, Outcome outcome, int persons_seat);

}  // namespace kingmaker

#pragma once

#include <span>
#include <string_view>

#include "engine/random.hpp"
#include "engine/search/player.hpp"
#include "players/entrant.hpp"

namespace kingmaker {

/// How well an engine plays. Even one ply on a trained network beats most people, so the low levels
/// also overlook moves, as people do. Unlike a random move, that still heads for the goal in
/// a race.
struct Level {
  std::string_view id;
  std::string_view name;
  double oversight;  ///< The chance of not seeing each legal move.
  uint64_t nodes;    ///< Zero is no limit.
  bool tables;

  /// The player as this level seats it. Below full strength, "shipped" is the reference model, so
  /// that a level stays as hard as it was when a better model is shipped.
  PlayerSpec seated(PlayerSpec spec, const GameInfo& game) const;
  /// The limits for one move, without a time.
  Limits limits(const Board& board, Random& random) const;
};

/// Weakest first.
std::span<const Level> levels();
/// Throws UsageError for an unknown id.
const Level& level_named(std::string_view id);

}  // namespace kingmaker

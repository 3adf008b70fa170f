#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "engine/rules.hpp"
#include "io/error.hpp"

namespace kingmaker {

/// A competitor: how to make one player for each thread, and how long it may think.
struct Entrant {
  std::string name;
  std::function<std::unique_ptr<Player>()> make;
  Limits limits{};
  int table_pieces = 0;  ///< Of the endgame tables that it uses.
  /// Above 1, its network is relayed, and it wants so many games in a Relay to fill its batches.
  int games_at_once = 1;
};

/// Thrown by Player::think when the player loses this game but may be asked to play the next.
class Forfeit : public Error {
 public:
  using Error::Error;
};

/// Ratings rest on the tree search of rollouts and of the ladder's candidates, so it keeps these
/// whatever the defaults of play become.
inline TreeSettings yardstick_settings() {
  return {.exploration = 0.8, .first_play_reduction = 0, .temperature = 2};
}
std::unique_ptr<Player> make_rollout_player(const Rules& rules);

Entrant random_entrant();
Entrant rollout_entrant(const SharedRules& rules, int simulations);
Entrant baseline_entrant(const SharedRules& rules, int depth);
/// The frozen tree search on a frozen network. Throws if the game has no reference model.
Entrant reference_entrant(const SharedRules& rules, int simulations);

/// One entrant for each seat: `one`, and `others` in all the rest.
std::vector<Entrant> one_against_all(const Rules& rules, const Entrant& one, const Entrant& others);

}  // namespace kingmaker

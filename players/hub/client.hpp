#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "engine/rules.hpp"

namespace kingmaker {

struct HubEngine {
  std::vector<std::string> command;
  std::map<std::string, std::string> parameters{};  ///< Sent with set-param.
  double grace = 0.5;    ///< How many seconds it may overstep a time limit.
  double patience = 60;  ///< How long it may take to start, or to move with no time limit.
  Path folder{};         ///< Its working folder, if not ours.
};

/// Starts an outside engine, and throws if that fails. Later, a crash, a hang, an overstepped time
/// or an illegal move throws Forfeit, and the engine is started afresh for the next game. If it
/// reports an error, that is thrown as a plain Error. One that has variants is told the game.
std::unique_ptr<Player> make_hub_player(const SharedRules& rules, HubEngine engine);

/// Throws UsageError for a game that the protocol does not cover.
const HubDialect& require_hub_dialect(const Rules& rules);

}  // namespace kingmaker

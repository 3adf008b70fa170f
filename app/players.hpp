// From what the user typed to the game and the players that it means.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "app/command.hpp"
#include "app/models.hpp"
#include "arena/entrant.hpp"

namespace kingmaker {

/// The players that are no run folder or model file.
inline const std::vector<std::string> kPlayerKinds{"random",  "greedy", "rollout", "baseline",
                                                   "shipped", "hub",    "human"};

/// A PLAYER argument: KIND[,key=value]...
struct PlayerSpec {
  std::string text;
  std::string kind;
  std::map<std::string, std::string> options;
  std::shared_ptr<const Model> model;  ///< Loaded if the kind is a run folder or a model file.

  static PlayerSpec parse(const std::string& text);
};

std::vector<PlayerSpec> parse_players(const std::vector<std::string>& texts);

/// The options that --rules and --players give.
RuleOptions rule_options(const Arguments& arguments);
/// The game of the command line, or failing that of the first model among the players.
SharedRules choose_rules(const Arguments& arguments, const std::vector<PlayerSpec>& players = {});

/// `fallback` limits a searching player that was given no limit of its own.
Entrant make_entrant(const PlayerSpec& spec, const SharedRules& rules, const Limits& fallback);

/// Describes the PLAYER syntax, for --help.
std::string player_help();

}  // namespace kingmaker

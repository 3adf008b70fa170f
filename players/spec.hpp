// From what the user typed to the game and the players that it means.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "players/entrant.hpp"
#include "players/models.hpp"

namespace kingmaker {

constexpr int kMostHashMegabytes = 65'536;
constexpr int kMostSearchThreads = 1024;

/// The players that are no run folder or model file.
inline const std::vector<std::string> kPlayerKinds{"random",  "greedy", "rollout", "baseline",
                                                   "shipped", "hub",    "human"};

/// A network or a player that the calling program supplies. It has one or the other.
struct Guest {
  static constexpr int kUsualGamesAtOnce = 32;

  /// Throws for a game that it is not for.
  std::function<EvaluatorSource(const GameInfo&)> network{};
  std::function<std::unique_ptr<Player>(const SharedRules&)> player{};
};
/// By the name that stands for each, as the kind of a player.
using Guests = std::map<std::string, Guest>;

/// A PLAYER argument: KIND[,key=value]...
struct PlayerSpec {
  std::string text;
  std::string kind;
  std::map<std::string, std::string> options;
  std::shared_ptr<const Model> model;  ///< Loaded if the kind is a run folder or a model file.
  Guest guest{};

  static PlayerSpec parse(const std::string& text, const Notices& notices = {},
                          const Guests& guests = {});
  bool is_network() const { return model || kind == "shipped"; }
};

std::vector<PlayerSpec> parse_players(const std::vector<std::string>& texts,
                                      const Notices& notices = {}, const Guests& guests = {});

/// What the user has said of the game, which may be nothing.
struct GameChoice {
  std::optional<std::string> game{};
  RuleOptions options{};
  std::string fallback{};  ///< The game where no model tells either; empty for the default.

  bool is_made() const { return game || !options.empty(); }
};

/// The game that was chosen, or failing that the one of the first model among the players.
SharedRules choose_rules(const GameChoice& choice, const std::vector<PlayerSpec>& players = {});

// For a player that is a network.
Model model_of(const PlayerSpec& spec, const GameInfo& game);
/// Null for a player that has none.
EvaluatorSource network_of(const PlayerSpec& spec, const GameInfo& game);
/// "policy", "mcts" or "alphabeta".
std::string search_of(const PlayerSpec& spec, const GameInfo& game);
/// The defaults, then what is stored with the model, then the player's own
/// options.
SearchParameters search_parameters(const PlayerSpec& spec, const Model& model);

/// `fallback` limits a searching player that was given no limit of its own.
Entrant make_entrant(const PlayerSpec& spec, const SharedRules& rules, const Limits& fallback,
                     const Notices& notices = {});

/// The same for a network whose search is to be tried with many parameters.
using TunableEntrant = std::function<Entrant(const SearchParameters&)>;
TunableEntrant make_tunable(const PlayerSpec& spec, const SharedRules& rules,
                            const Limits& fallback, const Notices& notices = {});

/// A network with a small table, unless it names a size: a large one takes longer to set up than a
/// fast game does to play.
PlayerSpec for_fast_games(PlayerSpec spec, const GameInfo& game);

/// A searching network with the largest endgame tables that have been built, unless it names some.
PlayerSpec for_analysis(PlayerSpec spec, const Rules& rules);

/// Describes the PLAYER syntax, for --help.
std::string player_help();

}  // namespace kingmaker

// From what the user typed to the game and the players that it means.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "players/hub/client.hpp"
#include "players/levels.hpp"
#include "players/models.hpp"
#include "players/tables.hpp"

namespace kingmaker {

constexpr int kMostHashMegabytes = 65'536;
constexpr int kMostSearchThreads = 1024;

enum class PlayerKind : uint8_t {
  kRandom,
  kGreedy,
  kRollout,
  kBaseline,
  kShipped,
  kHub,
  kHuman,
  kReference,  ///< The tree search that ratings rest on.
  kModel,      ///< From a run folder or a model file.
  kGuestNetwork,
  kGuestPlayer
};

/// The words that are never taken for a path, in the order of PlayerKind.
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

/// A PLAYER argument, KIND[,key=value]..., as a value. What is empty has its default, which may
/// depend on the game.
struct PlayerSpec {
  PlayerKind kind;
  std::string name{};    ///< In reports: all that was typed.
  std::string source{};  ///< The part of that before the options.
  /// A network's weights, if not the shipped ones.
  std::shared_ptr<const Model> model{};
  /// Evaluators that are ready, in the place of those that it would make of a model.
  EvaluatorSource network{};
  Guest guest{};
  /// Copies of a player, and those that are parsed together, open their endgame tables once.
  std::shared_ptr<TableCache> tables = std::make_shared<TableCache>();

  /// The options as they were typed, for messages, stored files and other programs.
  std::map<std::string, std::string> given{};
  Limits limits{};
  std::optional<SearchKind> search{};
  std::optional<SearchParameters> parameters{};  ///< In the place of the model's and those given.
  std::optional<int> hash_megabytes{};
  int threads = 1;
  std::optional<int> batch{};
  std::optional<int> table_pieces{};  ///< 0 is none.
  std::optional<std::string> book{};  ///< "on", "off" or a file.
  const Level* level = nullptr;
  int variety = 0;  ///< What it may give away in a game to vary its moves, in points of a score.
  std::optional<int> games_at_once{};
  std::optional<bool> on_torch{};
  std::string device = "auto";
  bool bfloat16 = false;
  HubEngine hub{};

  static PlayerSpec parse(const std::string& text, const Notices& notices = {},
                          const Guests& guests = {});
  /// With no options. The first takes a model file, a run folder or "shipped".
  static PlayerSpec of_path(const std::string& path, const Notices& notices = {});
  static PlayerSpec of_model(Model model, const std::string& name);

  /// Throws UsageError for a bad value. Whether the key applies may depend on the game, and is left
  /// to require_own_options().
  void set(const std::string& key, const std::string& value);
  std::vector<std::string> own_options(const GameInfo& game) const;
  void require_own_options(const GameInfo& game) const;

  /// Whether it is one with a model. A guest's has none.
  bool is_network() const { return kind == PlayerKind::kShipped || kind == PlayerKind::kModel; }
  /// Empty for a player whose search is not a matter of choice.
  std::optional<SearchKind> search_in(const GameInfo& game) const;
};

std::vector<PlayerSpec> parse_players(const std::vector<std::string>& texts,
                                      const Notices& notices = {}, const Guests& guests = {});

/// Describes the PLAYER syntax, for --help.
std::string player_help();

/// What the user has said of the game, which may be nothing.
struct GameChoice {
  std::optional<std::string> game{};
  RuleOptions options{};
  std::string fallback{};  ///< The game where no model tells either; empty for the default.

  bool is_made() const { return game || !options.empty(); }
};

/// The game that was chosen, or failing that the one of the first model among the players.
SharedRules choose_rules(const GameChoice& choice, const std::vector<PlayerSpec>& players = {});

}  // namespace kingmaker

#include "players/entrant.hpp"

#include <algorithm>
#include <cmath>

#include "engine/search/simple_players.hpp"
#include "io/host.hpp"
#include "nn/native.hpp"
#include "nn/networks.hpp"
#include "players/luck.hpp"
#include "players/relay.hpp"

namespace kingmaker {
namespace {

bool runs_on_torch(const PlayerSpec& spec) {
  return (spec.model && spec.model->architecture.residual()) || spec.on_torch == true ||
         spec.bfloat16;
}

AlphaBetaSettings alpha_beta_settings(const PlayerSpec& spec) {
  const int megabytes = spec.hash_megabytes.value_or(AlphaBetaSettings().hash_megabytes);
  if (spec.hash_megabytes) require_memory(0x1p20 * megabytes, "lower hash");
  return {megabytes, spec.threads};
}

/// LibTorch is slow on one position, and threads that share a tree get in each other's way less
/// with several.
int batch_of(const PlayerSpec& spec) {
  const int most = TreeSearch::kMostLeavesOut / spec.threads;
  const int usual = runs_on_torch(spec) ? 32 : spec.threads > 1 ? 16 : 1;
  if (spec.batch > most)
    throw UsageError("with {} threads, batch may be up to {}", spec.threads, most);
  return spec.batch.value_or(std::min(usual, most));
}

SharedOracle oracle_of(const PlayerSpec& spec, const Rules& rules, const Notices& notices) {
  const int pieces = spec.table_pieces.value_or(usual_table_pieces(rules));
  return pieces > 0 ? spec.tables->open(rules, pieces, notices) : nullptr;
}

/// A search's own clock would run on while it waited for the other games.
int games_at_once(const PlayerSpec& spec, const Limits& limits) {
  if (spec.kind != PlayerKind::kGuestNetwork) return 1;
  if (limits.seconds == 0) return spec.games_at_once.value_or(Guest::kUsualGamesAtOnce);
  if (!spec.games_at_once) return 1;
  throw UsageError(
      "at_once needs a search that is limited by sims, nodes or depth, and not by time");
}

Entrant network_entrant(PlayerSpec spec, const SharedRules& rules, const Limits& limits,
                        const Notices& notices) {
  const GameInfo& game = rules->info();
  if (spec.is_network()) {
    spec.model = model_of(spec, game);
    require_fit(*spec.model, game);
  }
  const EvaluatorSource network =
      spec.is_network() ? network_of(spec, game) : Relay::relayed(network_of(spec, game));
  if (spec.search_in(game) == SearchKind::kPolicy) {
    const float temperature = static_cast<float>(spec.variety) / 10;
    return {.name = spec.name,
            .make = [=] { return make_policy_player(network(), temperature); },
            .games_at_once = games_at_once(spec, {})};
  }

  AlphaBetaSettings settings = alpha_beta_settings(spec);
  settings.parameters = search_parameters(spec, game);
  settings.oracle = oracle_of(spec, *rules, notices);
  Entrant entrant{spec.name, [=] { return rules->alpha_beta(network, settings); }, limits,
                  settings.oracle ? settings.oracle->pieces() : 0, games_at_once(spec, limits)};
  if (spec.search_in(game) == SearchKind::kAlphaBeta) return entrant;
  TreeSettings tree = settings.parameters.tree_settings();
  tree.oracle = settings.oracle;
  entrant.make = [rules, network, tree, threads = spec.threads, batch = batch_of(spec)] {
    return make_batched_tree_player(*rules, network, tree, threads, batch);
  };
  return entrant;
}

/// Ratings rest on this search, so it keeps its settings whatever the defaults of play become.
/// Without a network it makes random playouts.
Entrant fixed_mcts(const PlayerSpec& spec, const SharedRules& rules, const Limits& limits) {
  EvaluatorSource network = spec.network;
  if (spec.kind == PlayerKind::kReference && !network)
    network = native_network(reference_model(rules->info()));
  const auto make = [rules, network] {
    return make_tree_player(*rules, network ? network() : nullptr,
                            {.exploration = 0.8, .first_play_reduction = 0, .temperature = 2});
  };
  return {spec.name, make, limits};
}

Entrant bare_entrant(const PlayerSpec& spec, const SharedRules& rules, const Limits& limits,
                     const Notices& notices) {
  switch (spec.kind) {
    case PlayerKind::kRandom:
      return {spec.name, make_random_player};
    case PlayerKind::kGreedy:
      return {spec.name, make_greedy_player};
    case PlayerKind::kGuestPlayer:
      return {spec.name, std::bind_front(spec.guest.player, rules)};
    case PlayerKind::kRollout:
    case PlayerKind::kReference:
      return fixed_mcts(spec, rules, limits);
    case PlayerKind::kBaseline:
      return {spec.name, std::bind_front(&Rules::baseline, rules, alpha_beta_settings(spec)),
              limits};
    case PlayerKind::kHub:
      require_hub_dialect(*rules);
      if (spec.hub.command.empty()) throw UsageError("hub needs cmd=PROGRAM");
      return {spec.name, std::bind_front(make_hub_player, rules, spec.hub), limits};
    default:
      return network_entrant(spec, rules, limits, notices);
  }
}

/// Below full strength "shipped" is the reference model, so that a level stays as hard as it was
/// when a better model is shipped.
Entrant level_entrant(PlayerSpec spec, const SharedRules& rules, Limits limits,
                      const Notices& notices) {
  const Level& level = *spec.level;
  if (level.adaptive())
    throw UsageError("level={} follows a person's results, so it needs a game with one", level.id);
  if (!level.tables && !spec.table_pieces) spec.table_pieces = 0;
  if (level.nodes == 0) return bare_entrant(spec, rules, limits, notices);
  if (spec.limits.nodes > 0) throw UsageError("a level sets the nodes: give one or the other");
  if (spec.kind == PlayerKind::kShipped)
    spec.model = std::make_shared<const Model>(reference_model(rules->info()));
  limits.seconds = spec.limits.seconds;
  limits.nodes = level.nodes;
  Entrant entrant = bare_entrant(for_fast_games(spec, rules->info()), rules, limits, notices);
  entrant.make = [make = entrant.make, rules, &level] { return level.played_by(make(), *rules); };
  return entrant;
}

bool has_shipped_book(const GameInfo& game) {
  return shipped_models().contains(shipped_book_name(game));
}

}  // namespace

Entrant make_entrant(const PlayerSpec& spec, const SharedRules& rules, const Limits& fallback,
                     const Notices& notices) {
  if (spec.kind == PlayerKind::kHuman) throw UsageError("a human can take a seat only in play");
  spec.require_own_options(rules->info());
  const Limits limits = spec.limits.bounded() ? spec.limits : fallback;
  const SharedBook book = spec.book ? book_of(spec, rules) : nullptr;
  Entrant entrant = (spec.level ? level_entrant(spec, rules, limits, notices)
                                : bare_entrant(spec, rules, limits, notices));
  if (spec.variety > 0 && spec.search_in(rules->info()) != SearchKind::kPolicy) {
    entrant.make = [make = entrant.make, points = spec.variety] {
      return with_variety(make(), points);
    };
  }
  if (book) entrant.make = [make = entrant.make, book] { return with_book(make(), book); };
  if (rules->info().has_chance) entrant.make = [make = entrant.make] { return with_dice(make()); };
  return entrant;
}

SharedBook book_of(const PlayerSpec& spec, const SharedRules& rules) {
  if (spec.book == "off") return nullptr;
  if (spec.book && spec.book != "on") return std::make_shared<Book>(Book::load(rules, *spec.book));
  if (spec.book && !has_shipped_book(rules->info())) {
    throw UsageError("no book is shipped for {}: make one with 'book build', and give book=FILE",
                     rules->info().label());
  }
  return Book::shipped(rules);
}

PlayerSpec against_person(PlayerSpec spec, const GameInfo& game) {
  if (!spec.book && has_shipped_book(game) && (spec.level == nullptr || spec.level->tables) &&
      std::ranges::count(spec.own_options(game), "book") > 0)
    spec.book = "on";
  return spec;
}

Entrant yardstick(const SharedRules& rules, PlayerKind kind, int effort) {
  PlayerSpec spec{kind, kind == PlayerKind::kReference
                            ? "reference"
                            : kPlayerKinds.at(static_cast<size_t>(kind))};
  if (effort > 0) {
    const std::string key = kind == PlayerKind::kBaseline ? "depth" : "sims";
    spec.set(key, std::to_string(effort));
    spec.name += fmt::format(",{}={}", key, effort);
  }
  spec.hash_megabytes = 2;  // the rungs' moves are pinned, and depend on it
  return make_entrant(spec, rules);
}

std::shared_ptr<const Model> model_of(const PlayerSpec& spec, const GameInfo& game) {
  return spec.model ? spec.model : std::make_shared<const Model>(shipped_model(game));
}

EvaluatorSource network_of(const PlayerSpec& spec, const GameInfo& game) {
  if (spec.network) return spec.network;
  if (spec.guest.network) return spec.guest.network(game);
  if (!spec.is_network()) return nullptr;
  const std::shared_ptr<const Model> model = model_of(spec, game);
  const std::string precision = spec.bfloat16 ? "bfloat16" : "float32";
  if (!spec.on_torch) return network_for(*model, spec.device, precision);
  const Placement placement =
      choose_placement(spec.device, precision, model->architecture.residual());
  if (*spec.on_torch) return torch_network(*model, placement);
  if (!placement.on_cpu()) throw UsageError("evaluator=native runs only on the CPU");
  if (placement.mixed) throw UsageError("evaluator=native computes in integers, not in bfloat16");
  return native_network(*model);
}

SearchParameters search_parameters(const PlayerSpec& spec, const GameInfo& game) {
  if (spec.parameters) return *spec.parameters;
  const ParameterTexts stored = spec.is_network() ? model_of(spec, game)->search : ParameterTexts();
  return with_parameters(with_parameters({}, stored), spec.given);
}

PlayerSpec for_fast_games(PlayerSpec spec, const GameInfo& game) {
  if (spec.search_in(game) == SearchKind::kAlphaBeta && !spec.hash_megabytes) spec.set("hash", "1");
  return spec;
}

PlayerSpec for_analysis(PlayerSpec spec, const Rules& rules) {
  if (!spec.table_pieces) spec.table_pieces = built_table_pieces(rules);
  return spec.kind == PlayerKind::kShipped ? against_person(spec, rules.info()) : spec;
}

Limits steady_limits(const PlayerSpec& spec, const GameInfo& game, double seconds) {
  if (spec.kind == PlayerKind::kHub) return {.seconds = seconds};
  const bool baseline = spec.kind == PlayerKind::kBaseline;
  const bool slow =
      spec.kind == PlayerKind::kRollout || runs_on_torch(spec) || (baseline && !game.has_score);
  const bool tree = spec.kind == PlayerKind::kReference || (baseline && game.has_chance) ||
                    spec.search_in(game) == SearchKind::kMcts;
  const double nodes_a_second = slow ? 2e3 : tree ? 3e4 : 1e6;
  return {.nodes = static_cast<uint64_t>(std::max(std::llround(seconds * nodes_a_second), 2LL)),
          .seconds = std::max(10 * seconds, 1.0)};
}

std::vector<Entrant> one_against_all(const Rules& rules, const Entrant& one,
                                     const Entrant& others) {
  std::vector<Entrant> entrants(rules.info().seats(), others);
  entrants[0] = one;
  return entrants;
}

double time_for_move(double left, double increment, int moves_to_go) {
  constexpr int kMovesAhead = 20;
  constexpr double kReserve = 0.02;  // for the delays of a busy machine
  const int moves = moves_to_go > 0 ? std::min(moves_to_go, kMovesAhead) : kMovesAhead;
  const double usable = std::max(left - kReserve, left / 10);
  return std::max(1e-6, std::min(usable / moves + increment, usable / 2));
}

}  // namespace kingmaker

#include "players/spec.hpp"

#include <algorithm>

#include "engine/catalog.hpp"
#include "engine/search/score.hpp"
#include "engine/search/simple_players.hpp"
#include "engine/search/table_player.hpp"
#include "io/memory.hpp"
#include "io/process.hpp"
#include "io/text.hpp"
#include "nn/native.hpp"
#include "nn/networks.hpp"
#include "players/hub/client.hpp"
#include "players/relay.hpp"
#include "players/tables.hpp"

namespace kingmaker {
namespace {

/// Reads a player's options, having checked that it takes them all.
class Reader {
 public:
  Reader(const PlayerSpec& spec, std::string_view owner, const std::vector<std::string>& keys)
      : options_(spec.options) {
    require_known_keys(owner, options_, keys);
  }

  int64_t integer(const std::string& key, int64_t fallback, int64_t high) const {
    return options_.contains(key) ? integer_between(key, options_.at(key), 1, high) : fallback;
  }

  double duration(const std::string& key, double fallback) const {
    if (!options_.contains(key)) return fallback;
    const double seconds = parse_duration(options_.at(key));
    if (seconds == 0) throw UsageError("{} must be above zero", key);
    return seconds;
  }

  Limits limits(const Limits& fallback) const {
    constexpr int64_t kMostNodes = 1'000'000'000'000;
    const Limits own{.depth = static_cast<int>(integer("depth", 0, kMaxSearchDepth)),
                     .nodes = static_cast<uint64_t>(
                         integer("sims", integer("nodes", 0, kMostNodes), kMostNodes)),
                     .seconds = duration("time", 0)};
    return own.bounded() ? own : fallback;
  }

  AlphaBetaSettings alpha_beta() const {
    const int64_t megabytes =
        integer("hash", AlphaBetaSettings().hash_megabytes, kMostHashMegabytes);
    require_memory(static_cast<double>(megabytes << 20), "lower hash");
    return {static_cast<int>(megabytes),
            static_cast<int>(integer("threads", 1, kMostSearchThreads))};
  }

  /// LibTorch is slow on one position, and threads that share a tree get in each other's way less
  /// with several.
  int batch(int threads, bool on_torch) const {
    const int most = TreeSearch::kMostLeavesOut / threads;
    const int usual = on_torch ? 32 : threads > 1 ? 16 : 1;
    return static_cast<int>(integer("batch", std::min(usual, most), most));
  }

 private:
  std::map<std::string, std::string> options_;
};

std::string choice(const PlayerSpec& spec, const std::string& key,
                   const std::vector<std::string>& allowed) {
  if (!spec.options.contains(key)) return "";
  const std::string& value = spec.options.at(key);
  if (std::ranges::count(allowed, value) == 0) {
    throw UsageError("{} must be {}, not '{}'", key, join(allowed, " or "), excerpt(value));
  }
  return value;
}

bool wants_bfloat16(const PlayerSpec& spec) {
  return choice(spec, "precision", {"float32", "bfloat16"}) == "bfloat16";
}

EvaluatorSource evaluators_of(const PlayerSpec& spec, const Model& model) {
  const std::string evaluator = choice(spec, "evaluator", {"native", "torch"});
  const std::string device = spec.options.contains("device") ? spec.options.at("device") : "auto";
  const std::string precision = wants_bfloat16(spec) ? "bfloat16" : "float32";
  if (evaluator.empty()) return network_for(model, device, precision);
  const Placement placement = choose_placement(device, precision, model.architecture.residual());
  if (evaluator == "torch") return torch_network(model, placement);
  if (!placement.on_cpu()) throw UsageError("evaluator=native runs only on the CPU");
  if (placement.mixed) throw UsageError("evaluator=native computes in integers, not in bfloat16");
  return native_network(model);
}

/// A network as its search sees it.
struct SeatedNetwork {
  EvaluatorSource evaluators;
  bool on_torch;
  std::vector<std::string> keys;  ///< The options that are its own.
};

TunableEntrant tunable_search(const PlayerSpec& spec, const SeatedNetwork& seated,
                              const SharedRules& rules, const Limits& fallback,
                              const Notices& notices) {
  const EvaluatorSource& network = seated.evaluators;
  std::vector<std::string> keys = seated.keys;
  keys.insert(keys.begin(), "search");
  const std::string search = search_of(spec, rules->info());
  if (search == "policy") {
    require_known_keys("search=policy", spec.options, keys);
    return [name = spec.text, network](const SearchParameters&) -> Entrant {
      return {name, [network] { return make_policy_player(network()); }};
    };
  }
  keys.insert(keys.end(), {"tablebase", "time", "nodes", "threads"});
  keys.emplace_back(search == "mcts" ? "sims" : "depth");
  keys.emplace_back(search == "mcts" ? "batch" : "hash");
  for (const ParameterDeclaration& declared : parameter_declarations()) {
    if (declared.search == search) keys.emplace_back(declared.name);
  }
  const Reader reader(spec, "search=" + search, keys);
  const Limits limits = reader.limits(fallback);
  const std::string tables = choice(spec, "tablebase", {"off", "2", "3", "4", "5", "6"});
  const int pieces = tables.empty() ? rules->info().automatic_table_pieces
                                    : static_cast<int>(to_integer(tables).value_or(0));
  const SharedRules informed = pieces > 0 ? rules_with_tables(*rules, pieces, notices) : nullptr;
  if (!informed && pieces > 0 && !tables.empty())
    throw UsageError("endgame tables do not apply to {}", rules->info().name);
  const AlphaBetaSettings sizes = reader.alpha_beta();
  const int batch = reader.batch(sizes.threads, seated.on_torch);
  return [=, name = spec.text](const SearchParameters& parameters) {
    const auto make = [=] {
      const Rules& used = informed ? *informed : *rules;
      auto player =
          search == "mcts"
              ? make_batched_tree_player(used, network, parameters.tree_settings(), sizes.threads,
                                         batch)
              : used.alpha_beta(network, {sizes.hash_megabytes, sizes.threads, parameters});
      return informed ? make_table_player(informed, std::move(player)) : std::move(player);
    };
    return Entrant{name, make, limits, informed ? pieces : 0};
  };
}

TunableEntrant tunable_network(const PlayerSpec& spec, const Model& model, const SharedRules& rules,
                               const Limits& fallback, const Notices& notices) {
  require_fit(model, rules->info());
  const bool on_torch = model.architecture.residual() ||
                        choice(spec, "evaluator", {"native", "torch"}) == "torch" ||
                        wants_bfloat16(spec);
  return tunable_search(
      spec, {evaluators_of(spec, model), on_torch, {"evaluator", "device", "precision"}}, rules,
      fallback, notices);
}

Entrant guest_entrant(const PlayerSpec& spec, const SharedRules& rules, const Limits& fallback,
                      const Notices& notices) {
  constexpr int kMostGamesAtOnce = 256;
  if (spec.guest.player) {
    require_known_keys(spec.kind, spec.options, {});
    return {spec.text, [rules, make = spec.guest.player] { return make(rules); }};
  }
  const SeatedNetwork seated{Relay::relayed(spec.guest.network(rules->info())), false, {"at_once"}};
  Entrant entrant =
      tunable_search(spec, seated, rules, fallback, notices)(with_parameters({}, spec.options));
  // A search's own clock would run on while it waited for the other games.
  const bool timed = entrant.limits.seconds > 0;
  if (!spec.options.contains("at_once")) {
    entrant.games_at_once = timed ? 1 : Guest::kUsualGamesAtOnce;
  } else if (timed) {
    throw UsageError(
        "at_once needs a search that is limited by sims, nodes or depth, and not by time");
  } else {
    entrant.games_at_once = static_cast<int>(
        integer_between("at_once", spec.options.at("at_once"), 1, kMostGamesAtOnce));
  }
  return entrant;
}

Entrant hub_entrant(PlayerSpec spec, const SharedRules& rules, const Limits& fallback) {
  constexpr std::string_view kPrefix = "param.";
  require_hub_dialect(*rules);
  HubEngine engine;
  std::erase_if(spec.options, [&](const auto& option) {
    return option.first.starts_with(kPrefix) &&
           engine.parameters.emplace(option.first.substr(kPrefix.size()), option.second).second;
  });
  const Reader reader(spec, "hub",
                      {"cmd", "dir", "depth", "nodes", "time", "grace", "patience", "param.NAME"});
  if (!spec.options.contains("cmd")) throw UsageError("hub needs cmd=PROGRAM");
  engine.command = split_command(spec.options.at("cmd"));
  if (spec.options.contains("dir")) {
    engine.folder = join(split_command(spec.options.at("dir")), " ");
    if (!std::filesystem::is_directory(engine.folder))
      throw UsageError("dir must be a folder, and '{}' is none", excerpt(engine.folder.string()));
  }
  engine.grace = reader.duration("grace", engine.grace);
  engine.patience = reader.duration("patience", engine.patience);
  return {spec.text, [rules, engine] { return make_hub_player(rules, engine); },
          reader.limits(fallback)};
}

/// Cuts at commas, except those in quotes or before the first key=value, which belong to a path.
std::vector<std::string> fields_of(const std::string& text) {
  std::vector<std::string> fields(1);
  char quote = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    const bool in_path =
        fields.size() == 1 && std::ranges::count(kPlayerKinds, fields[0]) == 0 &&
        text.substr(at, text.find(',', at + 1) - at).find('=') == std::string::npos;
    if (fields.size() > 1 && (quote == 0 ? c == '"' || c == '\'' : c == quote))
      quote = quote == 0 ? c : '\0';
    if (c == ',' && quote == 0 && !in_path) {
      fields.emplace_back();
    } else {
      fields.back() += c;
    }
  }
  return fields;
}

}  // namespace

PlayerSpec PlayerSpec::parse(const std::string& text, const Notices& notices,
                             const Guests& guests) {
  const std::vector<std::string> fields = fields_of(text);
  PlayerSpec spec{text, fields[0], {}, nullptr};
  for (size_t index = 1; index < fields.size(); ++index) {
    const std::string_view field = trim(fields[index]);
    const size_t equals = field.find('=');
    if (equals == std::string_view::npos ||
        !spec.options.emplace(field.substr(0, equals), field.substr(equals + 1)).second) {
      throw UsageError("in '{}': expected key=value with a new key, not '{}'", excerpt(text),
                       excerpt(field));
    }
  }
  if (guests.contains(spec.kind)) spec.guest = guests.at(spec.kind);
  if (guests.contains(spec.kind) || std::ranges::count(kPlayerKinds, spec.kind) > 0) return spec;
  if (spec.kind == "reference" && !std::filesystem::exists(spec.kind)) return spec;
  if (!std::filesystem::exists(spec.kind) && spec.kind.find_first_of("/.") == std::string::npos) {
    throw UsageError("'{}' is no run folder, model file or kind of player ({})", excerpt(spec.kind),
                     join(kPlayerKinds, ", "));
  }
  spec.model = std::make_shared<const Model>(load_model_or_run(spec.kind, notices));
  return spec;
}

std::vector<PlayerSpec> parse_players(const std::vector<std::string>& texts, const Notices& notices,
                                      const Guests& guests) {
  std::vector<PlayerSpec> specs;
  specs.reserve(texts.size());
  for (const std::string& text : texts) specs.push_back(PlayerSpec::parse(text, notices, guests));
  return specs;
}

SharedRules choose_rules(const GameChoice& choice, const std::vector<PlayerSpec>& players) {
  const auto trained =
      std::ranges::find_if(players, [](const PlayerSpec& spec) { return spec.model != nullptr; });
  const Model* model = trained == players.end() ? nullptr : trained->model.get();
  const std::string fallback = choice.fallback.empty() ? default_game() : choice.fallback;
  const std::string game = choice.game.value_or(model != nullptr ? model->game : fallback);
  RuleOptions options = choice.options;
  if (model != nullptr && model->game == game)
    options.merge(RuleOptions(rules_of(*model)->info().options));
  return make_rules(game, options);
}

Model model_of(const PlayerSpec& spec, const GameInfo& game) {
  return spec.model ? *spec.model : shipped_model(game);
}

EvaluatorSource network_of(const PlayerSpec& spec, const GameInfo& game) {
  if (spec.guest.network) return spec.guest.network(game);
  return spec.is_network() ? evaluators_of(spec, model_of(spec, game)) : nullptr;
}

std::string search_of(const PlayerSpec& spec, const GameInfo& game) {
  std::string search = choice(spec, "search", {"policy", "mcts", "alphabeta"});
  if (!search.empty()) return search;
  return spec.options.contains("sims") || game.seats() > 2 || spec.guest.network ? "mcts"
                                                                                 : "alphabeta";
}

SearchParameters search_parameters(const PlayerSpec& spec, const Model& model) {
  return with_parameters(with_parameters({}, model.search), spec.options);
}

Entrant make_entrant(const PlayerSpec& spec, const SharedRules& rules, const Limits& fallback,
                     const Notices& notices) {
  if (spec.guest.network || spec.guest.player) return guest_entrant(spec, rules, fallback, notices);
  if (spec.kind == "human") throw UsageError("a human can take a seat only in play");
  if (spec.kind == "hub") return hub_entrant(spec, rules, fallback);
  if (spec.kind == "random" || spec.kind == "greedy") {
    require_known_keys(spec.kind, spec.options, {});
    return {spec.text, spec.kind == "random" ? make_random_player : make_greedy_player};
  }
  if (spec.kind == "rollout") {
    const Reader reader(spec, "rollout", {"sims", "nodes", "time"});
    return {spec.text, [rules] { return make_rollout_player(*rules); }, reader.limits(fallback)};
  }
  if (spec.kind == "reference" && !spec.model) {
    const Reader reader(spec, "reference", {"sims", "nodes", "time"});
    return {spec.text, reference_entrant(rules, 1).make, reader.limits(fallback)};
  }
  if (spec.kind == "baseline") {
    const Reader reader(spec, "baseline", {"depth", "nodes", "time", "hash", "threads"});
    return {spec.text,
            [rules, settings = reader.alpha_beta()] { return rules->baseline(settings); },
            reader.limits(fallback)};
  }
  const Model model = model_of(spec, rules->info());
  return tunable_network(spec, model, rules, fallback, notices)(search_parameters(spec, model));
}

TunableEntrant make_tunable(const PlayerSpec& spec, const SharedRules& rules,
                            const Limits& fallback, const Notices& notices) {
  return tunable_network(spec, model_of(spec, rules->info()), rules, fallback, notices);
}

PlayerSpec for_fast_games(PlayerSpec spec, const GameInfo& game) {
  if (search_of(spec, game) == "alphabeta") spec.options.emplace("hash", "1");
  return spec;
}

PlayerSpec for_analysis(PlayerSpec spec, const Rules& rules) {
  const int pieces = rules.built_table_pieces(cache_folder());
  if (pieces > 0 && (spec.is_network() || spec.guest.network) &&
      search_of(spec, rules.info()) != "policy")
    spec.options.emplace("tablebase", std::to_string(pieces));
  return spec;
}

std::string player_help() {
  return "random, greedy, rollout, baseline, reference, shipped, hub,cmd=PROGRAM, or a run folder "
         "or model "
         "file; "
         "then options such as ,time=10ms ,depth=6 ,nodes=5000 ,sims=800 "
         ",search=policy|mcts|alphabeta";
}

}  // namespace kingmaker

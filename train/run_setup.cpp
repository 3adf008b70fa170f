#include "train/run_setup.hpp"

#include <algorithm>
#include <cmath>

#include "io/host.hpp"
#include "io/text.hpp"
#include "players/models.hpp"
#include "train/resources.hpp"
#include "train/sample_folder.hpp"

namespace kingmaker {
namespace {

/// What differs from the usual recipe in a game with chance.
constexpr std::string_view kChanceRecipe = R"(
network.experts = 1
# Such games are long and even, so a result has to reach far back. The dice bring variety.
selfplay.td_lambda = 0.85
selfplay.settled_chance = 0.97
selfplay.max_moves = 2000
selfplay.opening_plies = 8
selfplay.random_move_rate = 0.01
search.simulations = 24
search.value_scale = 2
# A target is mostly luck, so small steps on fresh samples average it away.
replay.share = 0.1
learner.reuse = 1
learner.batch = 1024
learner.rate = 0.0014
learner.weight_decay = 0.16
learner.score_weight = 10
learner.policy_weight = 0.7
)";

namespace fs = std::filesystem;

std::optional<Model> any_whole_model(const RunFolder& run) {
  try {
    return run.latest_model([](const std::string&) {});
  } catch (const NewerFormat&) {
    throw;
  } catch (const Error&) {
    return std::nullopt;
  }
}

bool assigns(const Assignments& assignments, std::string_view key) {
  return std::ranges::count(assignments, key, &Assignment::key) > 0;
}

/// The game checks its own options, so it is asked about each in turn to learn which line is wrong.
void check_rules(const std::string& game, const Assignments& assignments) {
  for (const auto& [key, value, origin] : assignments) {
    try {
      if (key == "game") make_rules(value);
      if (key.starts_with(kRulesPrefix))
        make_rules(game, {{key.substr(kRulesPrefix.size()), value}});
    } catch (const UsageError& error) {
      throw UsageError("{}: {}", origin, error.what());
    }
  }
}

bool gives_length(const Assignments& assignments) {
  return assigns(assignments, "run.time") || assigns(assignments, "run.games");
}

/// A new run's settings are decided in this order, since each tier rests on those before it.
enum class Tier : uint8_t {
  kGame,    // picks the recipe
  kWork,    // the recipe is scaled to this
  kRecipe,  // all else
};

Tier tier_of(const std::string& key) {
  if (key == "version" || key == "game" || key.starts_with(kRulesPrefix)) return Tier::kGame;
  const bool of_work = key.starts_with("run.") || key == "learner.data" || key == "network.kind";
  return of_work ? Tier::kWork : Tier::kRecipe;
}

void lay_over(Settings& settings, Assignments layer, Tier tier) {
  std::erase_if(layer, [&](const Assignment& each) { return tier_of(each.key) != tier; });
  if (assigns(layer, "run.time")) settings.games = 0;
  apply_assignments(layer, settings);
}

/// All that the user has said. The overrides count for more.
struct Layers {
  Assignments config;
  Assignments overrides;

  bool name(std::string_view key) const { return assigns(config, key) || assigns(overrides, key); }
  void lay(Settings& settings, Tier tier) const {
    for (const Assignments* layer : {&config, &overrides}) lay_over(settings, *layer, tier);
  }
};

Layers layers_of(const RunRequest& request) {
  Layers layers{
      request.config.empty() ? Assignments() : config_named(request.config, request.encoding),
      request.overrides};
  if (assigns(layers.overrides, "run.time") && assigns(layers.overrides, "run.games"))
    throw UsageError("give the run a time or a number of games, not both");
  // A run may be resumed from another folder.
  for (Assignment& each : layers.overrides) {
    if (each.key == "learner.data" && !each.value.empty())
      each.value = std::filesystem::weakly_canonical(std::filesystem::absolute(each.value) / "");
  }
  return layers;
}

/// As the user says, or else as a new run's initial model or samples do.
SharedRules game_of(const RunRequest& request, const Layers& layers,
                    const std::optional<Model>& initial) {
  SharedRules implied = initial ? rules_of(*initial) : nullptr;
  for (const Assignment& each : layers.overrides) {
    if (!initial && each.key == "learner.data" && !each.value.empty())
      implied = SampleFolder(each.value).rules();
  }
  Settings named;
  if (!request.fallback_game.empty()) named.game = request.fallback_game;
  if (implied)
    std::tie(named.game, named.rules) = std::tie(implied->info().name, implied->info().options);
  layers.lay(named, Tier::kGame);
  check_rules(named.game, layers.config);
  return make_rules(named.game, named.rules);
}

Settings new_settings(const GameInfo& game, const Layers& layers,
                      const std::optional<Model>& initial, int cores, const Notices& notices) {
  Settings settings = initial ? settings_of(*initial, {}, notices) : default_settings(game);
  layers.lay(settings, Tier::kWork);
  if (cores == 0) cores = cores_for(settings);
  const int used = settings.clock == "cpu"     ? 1
                   : settings.recipe_cores > 0 ? cores
                                               : std::min(cores, 2);
  // A run in games is taken to be as long as the recipe's.
  const double work = used * (settings.games > 0 ? kRecipeCoreSeconds / 2 : settings.seconds);
  if (!initial && settings.games == 0 && settings.learner.data.empty() &&
      !settings.network.residual())
    settings = scaled_to_length(std::move(settings), work);
  // Saved samples are all kept, however short the run.
  const double room = settings.learner.data.empty() ? work / kRecipeCoreSeconds : INFINITY;
  settings = with_room_for(std::move(settings), room, usable_bytes());

  lay_over(settings, layers.config, Tier::kRecipe);
  settings = scaled_to_cores(std::move(settings), cores);
  lay_over(settings, layers.overrides, Tier::kRecipe);

  int64_t& inherited = settings.learner.inherited_positions;
  // A config may be a copy of another run's, and these two are about that run's initial model.
  if (!initial) settings.teacher_positions = inherited = 0;
  if (initial && is_another_network(*initial, settings)) {
    // The teacher plays for half as long as it has trained, and the student inherits no weights.
    if (!layers.name("selfplay.teacher_positions"))
      settings.teacher_positions = std::max<int64_t>(inherited / 2, 1);
    if (!layers.name("learner.inherited_positions")) inherited = 0;
  }
  return settings;
}

RunSetup resumed(const RunFolder& run, const Layers& layers) {
  const Settings saved = saved_settings(run);
  RunSetup setup{nullptr, saved, run.root()};
  for (const Tier tier : {Tier::kGame, Tier::kWork, Tier::kRecipe})
    layers.lay(setup.settings, tier);
  require_resumable(saved, setup.settings);
  setup.rules = make_rules(saved.game, saved.rules);
  // The config that started a run does not extend it, but the same length as a flag does.
  if (gives_length(layers.overrides) ||
      (gives_length(layers.config) && budget_of(setup.settings) != budget_of(saved)))
    setup.budget = budget_of(setup.settings);
  if (gives_length(layers.overrides))
    std::tie(setup.settings.seconds, setup.settings.games) = std::tie(saved.seconds, saved.games);
  return setup;
}

}  // namespace

Settings saved_settings(const RunFolder& run) {
  const Assignments assignments = read_config(run.config(), "UTF-8");
  Settings saved;
  apply_assignments(assignments, saved);
  // A run from before one of its game's options has that option's default.
  if (std::ranges::count(game_names(), saved.game) > 0)
    saved.rules.merge(RuleOptions(make_rules(saved.game)->info().options));
  std::vector<std::string> conflicts;
  if (std::ranges::count(assignments, "game", &Assignment::key) == 0)
    conflicts.emplace_back("it names no game, so it is empty or cut short");
  if (const std::optional<Model> model = any_whole_model(run)) {
    Settings made = saved;
    made.game = model->game;
    for (const auto& [key, value] : model->rules) made.rules[key] = value;
    made.seed = static_cast<int64_t>(model->seed);
    made.network = with_sizes_of(made.network, model->architecture);
    for (const Conflict& conflict : fixed_conflicts(made, saved)) {
      conflicts.push_back(fmt::format("its {} is {}, and the model's is {}", conflict.key,
                                      conflict.wanted, conflict.saved));
    }
  }
  if (conflicts.empty()) return saved;
  throw Error("{} is not that of its run: {}. Put it right, or choose another folder with --out",
              run.config().string(), join(conflicts, "; "));
}

void require_nothing_trained(const RunFolder& run) {
  std::error_code missing;
  for (const Path& path :
       {run.model(), run.checkpoint_folder(), run.resume_folder(), run.metrics()}) {
    if (!fs::exists(path) || fs::is_empty(path, missing)) continue;
    throw Error("{} has {} but nothing to resume from; choose another folder with --out",
                run.root().string(), path.filename().string());
  }
}

Settings default_settings(const GameInfo& game) {
  Settings settings;
  if (game.has_chance)
    apply_assignments(parse_config(kChanceRecipe, "the recipe for chance"), settings);
  for (const std::string& name : {game.name, game.label()}) {
    const std::string path = "configs/" + name + ".toml";
    if (built_in_configs().contains(path))
      apply_assignments(parse_config(built_in_configs().at(path), path), settings);
  }
  settings.game = game.name;
  settings.rules = game.options;
  return settings;
}

Settings settings_of(const Model& model, const Assignments& overrides, const Notices& notices) {
  Settings settings = default_settings(rules_of(model)->info());
  const auto passing_over = [&](const std::function<void()>& work) {
    try {
      work();
    } catch (const Error& error) {
      notices.warn(fmt::format("{}; going on without it", error.what()));
    }
  };
  Assignments recipe;
  passing_over([&] { recipe = parse_config(model.config, "the model's settings", "UTF-8"); });
  for (const Assignment& each : recipe) {
    const bool of_its_run = each.key == "version" || each.key == "game" ||
                            each.key == "learner.data" || each.key.starts_with(kRulesPrefix) ||
                            (each.key.starts_with("run.") && each.key != "run.recipe_cores");
    if (!of_its_run) passing_over([&] { apply_assignments({each}, settings); });
  }
  settings.network = model.architecture;
  // Its machine may have had more memory.
  settings.replay.megabytes = std::min(
      settings.replay.megabytes, with_room_for({}, INFINITY, usable_bytes()).replay.megabytes);
  settings.guided_games = 0;  // that is for a network that knows nothing
  settings.teacher_positions = 0;
  settings.learner.inherited_positions += model.trained.positions;
  apply_assignments(overrides, settings);
  return settings;
}

RunSetup set_up_run(const RunRequest& request, int cores, const Notices& notices) {
  const Layers layers = layers_of(request);
  std::optional<Model> initial;
  if (request.init == "shipped") {
    initial = shipped_model(game_of(request, layers, std::nullopt)->info());
  } else if (!request.init.empty()) {
    initial = load_model_or_run(request.init, notices);
  }
  SharedRules rules = request.out.empty() ? game_of(request, layers, initial) : nullptr;
  const RunFolder run(rules ? Path("runs") / rules->info().label() : request.out);
  if (run.holds_run() && !initial) return resumed(run, layers);
  if (run.holds_run()) {
    throw UsageError(
        "--init starts a new run, and {} holds one: choose another folder with --out, or resume it "
        "without --init",
        run.root().string());
  }
  if (!rules) rules = game_of(request, layers, initial);
  if (initial) require_fit(*initial, rules->info());
  return {rules, new_settings(rules->info(), layers, initial, cores, notices), run.root(),
          std::nullopt, initial};
}

}  // namespace kingmaker

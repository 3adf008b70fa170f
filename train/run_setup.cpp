#include "train/run_setup.hpp"

#include <algorithm>
#include <cmath>

#include "io/error.hpp"
#include "io/machine.hpp"
#include "players/models.hpp"
#include "train/resources.hpp"
#include "train/resumption.hpp"
#include "train/sample_folder.hpp"

namespace kingmaker {
namespace {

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

/// All that the user has said, in the order in which it counts.
struct Layers {
  Assignments config;
  Assignments overrides;

  Settings over(Settings settings, int scale_to = 0) const {
    for (const Assignments* layer : {&config, &overrides}) {
      if (layer == &overrides) settings = scaled_to_cores(std::move(settings), scale_to);
      if (assigns(*layer, "run.time")) settings.games = 0;
      apply_assignments(*layer, settings);
    }
    return settings;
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

/// Settings with only the game of a new run: as the user says, or else as its model or samples do.
Settings game_of(const Layers& layers, Settings said, const std::optional<Model>& initial) {
  SharedRules implied = initial ? rules_of(*initial) : nullptr;
  if (!initial && assigns(layers.overrides, "learner.data") && !said.learner.data.empty())
    implied = SampleFolder(said.learner.data).rules();
  if (!implied) return said;
  std::tie(said.game, said.rules) = std::tie(implied->info().name, implied->info().options);
  return layers.over(std::move(said));
}

RunSetup resumed(const RunFolder& run, const Layers& layers) {
  const Settings saved = saved_settings(run);
  RunSetup setup{nullptr, layers.over(saved), run.root()};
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

Settings default_settings(const GameInfo& game) {
  Settings settings;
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
  Settings plain;
  if (!request.fallback_game.empty()) plain.game = request.fallback_game;
  plain = layers.over(std::move(plain));
  std::optional<Model> initial;
  if (!request.init.empty())
    initial = model_named(request.init, make_rules(plain.game, plain.rules)->info(), notices);

  RunSetup setup{nullptr, game_of(layers, plain, initial), request.out};
  if (request.out.empty() || !RunFolder(request.out).holds_run()) {
    check_rules(setup.settings.game, layers.config);
    setup.rules = make_rules(setup.settings.game, setup.settings.rules);
  }
  if (request.out.empty()) setup.folder = "runs/" + setup.rules->info().label();
  if (const RunFolder run(setup.folder); run.holds_run()) {
    if (!initial) return resumed(run, layers);
    throw UsageError(
        "--init starts a new run, and {} holds one: choose another folder with --out, or resume it "
        "without --init",
        setup.folder.string());
  }
  if (initial) require_fit(*initial, setup.rules->info());
  Settings recipe =
      initial ? settings_of(*initial, {}, notices) : default_settings(setup.rules->info());
  recipe.learner.data = setup.settings.learner.data;
  const Settings said = layers.over(recipe);
  if (cores == 0) cores = cores_for(said);
  const int used = said.clock == "cpu" ? 1 : said.recipe_cores > 0 ? cores : std::min(cores, 2);
  if (initial && is_another_network(*initial, said)) {
    // The teacher plays for half as long as it has trained, and the student inherits no weights.
    recipe.teacher_positions =
        std::max<int64_t>(std::exchange(recipe.learner.inherited_positions, 0) / 2, 1);
  } else if (!initial && said.games == 0 && said.learner.data.empty() && !said.network.residual()) {
    recipe = scaled_to_length(std::move(recipe), said.seconds * used);
  }
  // A run in games is taken to be as long as the recipe's.
  const double work = used * (said.games > 0 ? kRecipeCoreSeconds / 2 : said.seconds);
  recipe = with_room_for(std::move(recipe), work / kRecipeCoreSeconds, usable_bytes());
  setup.settings = layers.over(recipe, said.recipe_cores > 0 ? cores : 0);
  // A config may be a copy of another run's, and these two are about that run's initial model.
  if (!initial) setup.settings.teacher_positions = setup.settings.learner.inherited_positions = 0;
  setup.initial = std::move(initial);
  return setup;
}

}  // namespace kingmaker

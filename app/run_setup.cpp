#include "app/run_setup.hpp"

#include <algorithm>

#include "app/assets.hpp"
#include "app/players.hpp"
#include "engine/catalog.hpp"
#include "engine/error.hpp"
#include "train/config.hpp"
#include "train/resumption.hpp"
#include "train/sample_folder.hpp"
#include "train/trainer.hpp"

namespace kingmaker {
namespace {

/// A preset that is not on disk may be one that the program carries.
Assignments config_named(const std::string& name, const std::string& encoding) {
  for (const std::string& path : {name, "configs/" + name + ".toml"}) {
    if (!std::filesystem::exists(name) && assets().contains(path))
      return parse_config(assets().at(path), path);
  }
  return read_config(name, encoding);
}

Assignments flag_assignments(const Arguments& arguments) {
  Assignments assignments;
  for (const auto& [flag, key] : std::map<std::string, std::string>{{"--game", "game"},
                                                                    {"--time", "run.time"},
                                                                    {"--games", "run.games"},
                                                                    {"--seed", "run.seed"},
                                                                    {"--device", "run.device"},
                                                                    {"--threads", "run.threads"}}) {
    if (arguments.has(flag)) assignments.push_back({key, arguments.text(flag), flag});
  }
  if (arguments.has("--data")) {
    const Path folder =
        std::filesystem::weakly_canonical(std::filesystem::absolute(arguments.text("--data")) / "");
    assignments.push_back({"learner.data", folder.string(), "--data"});
  }
  for (const auto& [key, value] : rule_options(arguments))
    assignments.push_back({std::string(kRulesPrefix) + key, value, "--rules"});
  for (const std::string& text : arguments.list("--set"))
    assignments.push_back(parse_assignment(text));
  return assignments;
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

/// The game that --init or --data implies.
Settings implied_settings(const Arguments& arguments, const std::optional<Model>& initial) {
  Settings implied;
  if (initial) {
    std::tie(implied.game, implied.rules) = std::tie(initial->game, initial->rules);
  } else if (arguments.has("--data")) {
    const GameInfo game = SampleFolder(arguments.text("--data")).rules()->info();
    std::tie(implied.game, implied.rules) = std::tie(game.name, game.options);
  }
  return implied;
}

/// The recipe that made a model, since its network may suit no other. What belongs to that run and
/// its machine is left behind.
Settings recipe_of(const Model& model) {
  Settings settings = default_settings(make_rules(model.game, model.rules)->info());
  Assignments recipe = parse_config(model.config, "the model's settings");
  std::erase_if(recipe, [](const Assignment& each) {
    return (each.key.starts_with("run.") && each.key != "run.recipe_cores") ||
           each.key == "learner.data";
  });
  apply_assignments(recipe, settings);
  settings.network = model.architecture;
  settings.guided_games = 0;  // that is for a network that knows nothing
  return settings;
}

}  // namespace

Settings selfplay_settings(const Model& model, const Arguments& arguments) {
  Settings settings = recipe_of(model);
  apply_assignments(flag_assignments(arguments), settings);
  return settings;
}

Settings default_settings(const GameInfo& game) {
  Settings settings;
  for (const std::string& name : {game.name, game.label()}) {
    const std::string path = "configs/" + name + ".toml";
    if (assets().contains(path)) apply_assignments(parse_config(assets().at(path), path), settings);
  }
  settings.game = game.name;
  settings.rules = game.options;
  return settings;
}

RunSetup set_up_run(const Arguments& arguments, int cores) {
  const Assignments from_file = arguments.has("CONFIG")
                                    ? config_named(arguments.text("CONFIG"), arguments.encoding())
                                    : Assignments();
  const Assignments from_flags = flag_assignments(arguments);
  if (assigns(from_flags, "run.time") && assigns(from_flags, "run.games")) {
    throw UsageError("give the run a time or a number of games, not both");
  }
  const auto over = [&](Settings settings, int scale_to = 0) {
    for (const Assignments* given : {&from_file, &from_flags}) {
      if (given == &from_flags) settings = scaled_to_cores(std::move(settings), scale_to);
      if (assigns(*given, "run.time")) settings.games = 0;
      apply_assignments(*given, settings);
    }
    return settings;
  };

  std::optional<Model> initial;
  if (arguments.has("--init"))
    initial =
        model_named(arguments.text("--init"), make_rules(over({}).game, over({}).rules)->info());
  RunSetup setup{nullptr, over(implied_settings(arguments, initial)), arguments.text("--out"),
                 std::nullopt};
  if (setup.folder.empty() || !RunFolder(setup.folder).holds_run())
    check_rules(setup.settings.game, from_file);
  if (setup.folder.empty())
    setup.folder = "runs/" + make_rules(setup.settings.game, setup.settings.rules)->info().label();
  const RunFolder run(setup.folder);
  if (!run.holds_run()) {
    setup.rules = make_rules(setup.settings.game, setup.settings.rules);
    if (initial) require_fit(*initial, setup.rules->info());
    Settings recipe = initial ? recipe_of(*initial) : default_settings(setup.rules->info());
    recipe.learner.data = setup.settings.learner.data;
    const bool scales = over(recipe).recipe_cores > 0;
    setup.settings = over(recipe, !scales ? 0 : cores > 0 ? cores : threads_for(setup.settings));
    setup.initial = std::move(initial);
    return setup;
  }
  if (initial) {
    throw UsageError(
        "--init starts a new run, and {} holds one: choose another folder with --out, or resume it "
        "without --init",
        setup.folder.string());
  }

  const Settings saved = saved_settings(run);
  setup.settings = over(saved);
  require_resumable(saved, setup.settings);
  setup.rules = make_rules(saved.game, saved.rules);
  // The config that started a run does not extend it, but the same length as a flag does.
  if (gives_length(from_flags) ||
      (gives_length(from_file) && budget_of(setup.settings) != budget_of(saved))) {
    setup.budget = budget_of(setup.settings);
  }
  if (gives_length(from_flags)) {
    setup.settings.seconds = saved.seconds;
    setup.settings.games = saved.games;
  }
  return setup;
}

}  // namespace kingmaker

#include "app/run_setup.hpp"

#include <algorithm>

#include "app/assets.hpp"
#include "app/players.hpp"
#include "engine/catalog.hpp"
#include "engine/error.hpp"
#include "train/config.hpp"
#include "train/run_folder.hpp"

namespace kingmaker {
namespace {

/// A preset that is not on disk may be one that the program carries.
Assignments config_named(const std::string& name) {
  for (const std::string& path : {name, "configs/" + name + ".toml"}) {
    if (!std::filesystem::exists(name) && assets().contains(path))
      return parse_config(assets().at(path), path);
  }
  return read_config(name);
}

Assignments flag_assignments(const Arguments& arguments) {
  Assignments assignments;
  for (const auto& [flag, key] : std::map<std::string, std::string>{{"--game", "game"},
                                                                    {"--time", "run.time"},
                                                                    {"--games", "run.games"},
                                                                    {"--seed", "run.seed"},
                                                                    {"--threads", "run.threads"}}) {
    if (arguments.has(flag)) assignments.push_back({key, arguments.text(flag), flag});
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

}  // namespace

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

RunSetup set_up_run(const Arguments& arguments) {
  const Assignments from_file =
      arguments.has("CONFIG") ? config_named(arguments.text("CONFIG")) : Assignments();
  const Assignments from_flags = flag_assignments(arguments);
  if (assigns(from_flags, "run.time") && assigns(from_flags, "run.games")) {
    throw UsageError("give the run a time or a number of games, not both");
  }
  const auto over = [&](Settings settings) {
    for (const Assignments* given : {&from_file, &from_flags}) {
      if (assigns(*given, "run.time")) settings.games = 0;
      apply_assignments(*given, settings);
    }
    return settings;
  };

  RunSetup setup{nullptr, over({}), arguments.text("--out"), std::nullopt};
  if (setup.folder.empty() || !RunFolder(setup.folder).holds_run())
    check_rules(setup.settings.game, from_file);
  if (setup.folder.empty())
    setup.folder = "runs/" + make_rules(setup.settings.game, setup.settings.rules)->info().label();
  const RunFolder run(setup.folder);
  if (!run.holds_run()) {
    setup.rules = make_rules(setup.settings.game, setup.settings.rules);
    setup.settings = over(default_settings(setup.rules->info()));
    return setup;
  }

  Settings saved;
  apply_assignments(read_config(run.config()), saved);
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

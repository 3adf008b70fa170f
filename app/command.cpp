#include "app/command.hpp"

#include <algorithm>
#include <cstdlib>

#include "app/console.hpp"
#include "engine/catalog.hpp"
#include "io/error.hpp"
#include "io/host.hpp"
#include "io/text.hpp"
#include "io/unicode.hpp"

namespace kingmaker {

std::vector<std::string> Arguments::list(const std::string& name) const {
  return has(name) ? given.at(name) : std::vector<std::string>();
}

std::string Arguments::text(const std::string& name, const std::string& fallback) const {
  return has(name) ? given.at(name).back() : fallback;
}

int64_t Arguments::integer(const std::string& name, int64_t fallback, int64_t low,
                           int64_t high) const {
  return has(name) ? integer_between(name, text(name), low, high) : fallback;
}

double Arguments::duration(const std::string& name, double fallback) const {
  try {
    return has(name) ? parse_duration(text(name)) : fallback;
  } catch (const UsageError& error) {
    throw UsageError("{}: {}", name, error.what());
  }
}

std::string Arguments::encoding() const { return Decoder(text("--encoding")).encoding(); }

uint64_t Arguments::seed(uint64_t fallback) const {
  return has("--seed") ? integer("--seed", 0, 0, 1'000'000'000'000'000) : fallback;
}

int Arguments::threads() const {
  const auto asked = static_cast<int>(integer("--threads", 0, 0, 4096));
  return asked > 0 ? asked : usable_cores();
}

GameChoice Arguments::game() const {
  GameChoice choice{.options = parse_options(text("--rules")), .fallback = plugin_game};
  if (has("--game")) choice.game = text("--game");
  if (has("--players")) choice.options["players"] = text("--players");
  return choice;
}

Assignments Arguments::settings() const {
  static const std::map<std::string, std::string> keys{
      {"--game", "game"},        {"--time", "run.time"},     {"--games", "run.games"},
      {"--seed", "run.seed"},    {"--device", "run.device"}, {"--threads", "run.threads"},
      {"--data", "learner.data"}};
  Assignments assignments;
  for (const auto& [flag, key] : keys) {
    if (has(flag)) assignments.push_back({key, text(flag), flag});
  }
  for (const auto& [key, value] : game().options)
    assignments.push_back({std::string(kRulesPrefix) + key, value, "--rules"});
  for (const std::string& setting : list("--set")) assignments.push_back(parse_assignment(setting));
  return assignments;
}

std::string Arguments::plugin_words() const {
  std::string text;
  for (const std::string& path : list("--plugin")) text += " --plugin " + shell_word(path);
  return text;
}

std::vector<Option> game_options() {
  return {{"--game", "NAME",
           join(game_names(), ", ") + " (default: the model's, else the plugin's, else the first)"},
          {"--rules", "KEY=VALUE,...", "The variant, by the options of the game"},
          {"--players", "N", "Short for --rules players=N"}};
}

std::string program_name() {
  const char* name = std::getenv("KINGMAKER_INVOKED_AS");
  return name != nullptr ? name : "kingmaker";
}

std::vector<Command> all_commands() {
  std::vector<Command> commands{
      train_command(),      eval_command(),       match_command(),   tournament_command(),
      experiment_command(), tune_command(),       solve_command(),   problems_command(),
      play_command(),       serve_command(),      site_command(),    analyze_command(),
      moves_command(),      perft_command(),      pdn_command(),     hub_command(),
      book_command(),       tablebase_command(),  bench_command(),   selfplay_command(),
      export_command(),     check_game_command(), balance_command(), completion_command()};
  for (Command& command : commands) command.option_groups.push_back({kPluginOption});
  return commands;
}

}  // namespace kingmaker

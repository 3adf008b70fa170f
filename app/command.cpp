#include "app/command.hpp"

#include <algorithm>
#include <cstdlib>

#include "app/console.hpp"
#include "engine/catalog.hpp"
#include "io/charset.hpp"
#include "io/error.hpp"
#include "io/machine.hpp"
#include "io/text.hpp"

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

Option json_option() { return {"--json", "", "Print one JSON object"}; }
Option json_progress_option() {
  return {"--json-progress", "", "Give progress on standard error as lines of JSON"};
}
Option seed_option() { return {"--seed", "N", "Seed of the random choices"}; }
Option threads_option() { return {"--threads", "N", "Threads to use (default: every core)"}; }
Option device_option() {
  return {"--device", "auto|cpu|cuda[:N]",
          "Where LibTorch computes (default: a GPU, if the network gains by one)"};
}

Option fen_option() { return {"--fen", "POSITION", "Begin from this position"}; }

Option encoding_option() {
  return {"--encoding", "NAME",
          "That of the text files, such as windows-1250 (default: UTF-8, UTF-16, Windows-1252 or "
          "1251, by their look)"};
}
Option overwrite_option() { return {"--overwrite", "", "Replace whatever --out holds"}; }

Option plugin_option() {
  return {"--plugin", "PATH", "Load a game of your own, made by ./run plugin", Option::kRepeated};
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

}  // namespace kingmaker

#include "engine/catalog.hpp"

#include <algorithm>
#include <mutex>

#include "engine/games/list.hpp"
#include "io/error.hpp"
#include "io/host.hpp"
#include "io/remedies.hpp"
#include "io/text.hpp"

namespace kingmaker {
namespace {

struct Entry {
  std::string name;
  MakeRules make;
  Path plugin{};
};

std::mutex mutex;

std::vector<Entry>& entries() {
  static std::vector<Entry> all = [] {
    std::vector<Entry> games;
    for (const auto& [name, make] : built_in_games()) games.push_back({std::string(name), make});
    return games;
  }();
  return all;
}

/// Empty for an unknown game.
Entry entry_of(std::string_view game) {
  const std::scoped_lock lock(mutex);
  const auto found = std::ranges::find(entries(), game, &Entry::name);
  return found == entries().end() ? Entry{} : *found;
}

/// A label names folders and files, and goes into TOML and the first line of a shard.
void require_plain_label(const GameInfo& game) {
  const auto is_plain = [](char c) { return is_letter(c) || is_digit(c) || c == '-' || c == '_'; };
  if (game.name.empty() || !std::ranges::all_of(game.label(), is_plain))
    throw Error("a game's name is made of letters, digits, hyphens and underscores, unlike '{}'",
                excerpt(game.label()));
}

}  // namespace

std::vector<std::string> game_names() {
  const std::scoped_lock lock(mutex);
  std::vector<std::string> names(entries().size());
  std::ranges::transform(entries(), names.begin(), &Entry::name);
  return names;
}

std::string default_game() { return std::string(built_in_games()[0].name); }

std::string load_plugin(const Path& path) {
  if (!start_of_file(path, 4).starts_with("\177ELF")) {
    throw Error("{} is {}; ./run plugin FILE.cpp makes one", path.string(),
                std::filesystem::exists(path) ? "not a plugin" : "missing, so it is no plugin");
  }
  const auto* entry = static_cast<const PluginEntry*>(load_symbol(path, "kingmaker_game"));
  if (entry == nullptr)
    throw Error("{} is not a plugin: its source has no KINGMAKER_GAME", path.string());
  if (std::string_view(entry->version) != KINGMAKER_VERSION || entry->layout != kPluginLayout) {
    throw Error("{} was built for another version of Kingmaker, {}, and this is {}: build it again",
                path.string(), excerpt(entry->version), KINGMAKER_VERSION);
  }
  return add_game(entry->make, path);
}

std::string add_game(MakeRules make, const Path& plugin) {
  const GameInfo game = make({})->info();
  require_plain_label(game);
  const MakeRules earlier = entry_of(game.name).make;
  if (earlier != nullptr && earlier != make)
    throw Error("{}: there is already a game called {}", plugin.string(), game.name);
  const std::scoped_lock lock(mutex);
  if (earlier == nullptr) entries().push_back({game.name, make, plugin});
  return game.name;
}

Path plugin_of(std::string_view game) { return entry_of(game).plugin; }

SharedRules make_rules(std::string_view game, const RuleOptions& options) {
  if (const MakeRules make = entry_of(game).make) return make(options);
  throw UsageError("unknown game '{}'; the games are {}. If it is another, {}", excerpt(game),
                   join(game_names(), ", "), kLoadPlugin.by_flag);
}

}  // namespace kingmaker

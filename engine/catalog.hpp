#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/rules.hpp"
#include "io/version.hpp"

namespace kingmaker {

/// The built-in games, and then those of plugins. The first is the default.
std::vector<std::string> game_names();
std::string default_game();

/// Adds the game of a plugin, and returns its name. That runs the plugin's code, so call it only
/// with a path that the user has named. Throws if the plugin was built for another version, or
/// another game has the name.
std::string load_plugin(const Path& path);

/// Throws UsageError for an unknown game or option.
SharedRules make_rules(std::string_view game, const RuleOptions& options = {});

using MakeRules = SharedRules (*)(const RuleOptions&);

/// Like load_plugin(), for one that is in memory already.
std::string add_game(MakeRules make, const Path& plugin);
/// Empty for a game that is built in.
Path plugin_of(std::string_view game);

/// Tells builds of one version apart, if what they pass to a plugin differs in size.
constexpr size_t kPluginLayout =
    (((sizeof(GameInfo) * 31 + sizeof(Limits)) * 31 + sizeof(Thought)) * 31 + sizeof(Query)) * 31 +
    sizeof(AlphaBetaSettings);

/// What a plugin exports, as `kingmaker_game`. The version stays first in every release.
struct PluginEntry {
  const char* version;
  size_t layout;
  MakeRules make;
};

}  // namespace kingmaker

#pragma once

#include "engine/rules.hpp"
#include "io/version.hpp"

namespace kingmaker {

using MakeRules = SharedRules (*)(const RuleOptions&);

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

// All that the source file of a game includes. docs/adding-a-game.md walks through one.
#pragma once

#include <concepts>

#include "engine/catalog.hpp"
#include "engine/random.hpp"
#include "engine/rules_of.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace kingmaker {

/// A game with options has a constructor that takes them, and throws UsageError for bad ones.
template <Game G>
SharedRules make_rules_of(const RuleOptions& options) {
  if constexpr (std::constructible_from<G, const RuleOptions&>) {
    return std::make_shared<RulesOf<G>>(G(options));
  } else {
    require_known_keys(G().info().name, options, {});
    return std::make_shared<RulesOf<G>>(G());
  }
}

}  // namespace kingmaker

/// Ends the source file of a plugin, outside any namespace.
#define KINGMAKER_GAME(Class)                                                                    \
  extern "C" __attribute__((visibility("default"))) const kingmaker::PluginEntry kingmaker_game{ \
      KINGMAKER_VERSION, kingmaker::kPluginLayout, kingmaker::make_rules_of<Class>};

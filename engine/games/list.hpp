#pragma once

#include <string_view>
#include <vector>

#include "engine/plugin_entry.hpp"

namespace kingmaker {

struct BuiltInGame {
  std::string_view name;
  MakeRules make;
};

/// The first is the default.
std::vector<BuiltInGame> built_in_games();

}  // namespace kingmaker

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/rules.hpp"

namespace kingmaker {

/// The built-in games. The first is the default.
std::vector<std::string> game_names();

/// Throws UsageError for an unknown game or option.
SharedRules make_rules(std::string_view game, const RuleOptions& options = {});

}  // namespace kingmaker

#pragma once

#include "engine/rules.hpp"

namespace kingmaker::connect_four {

/// Connect Four has no options.
SharedRules make_rules(const RuleOptions& options);

}  // namespace kingmaker::connect_four

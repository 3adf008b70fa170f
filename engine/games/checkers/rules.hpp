#pragma once

#include "engine/rules.hpp"

namespace kingmaker::checkers {

/// American checkers has no options.
SharedRules make_rules(const RuleOptions& options);

}  // namespace kingmaker::checkers

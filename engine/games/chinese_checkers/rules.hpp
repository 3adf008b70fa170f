#pragma once

#include "engine/rules.hpp"

namespace kingmaker::chinese_checkers {

/// Options: players=2|3|4|6.
SharedRules make_rules(const RuleOptions& options);

}  // namespace kingmaker::chinese_checkers

#pragma once

#include "engine/rules.hpp"

namespace kingmaker::kalah {

/// Options: stones=3..6 and capture=empty|standard.
SharedRules make_rules(const RuleOptions& options);

}  // namespace kingmaker::kalah

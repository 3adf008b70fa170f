#pragma once

#include "engine/games/draughts/variant.hpp"
#include "engine/rules.hpp"

namespace kingmaker::draughts {

/// `variant` must outlive the rules. No game of the family has options.
SharedRules rules_for(const Variant& variant, const RuleOptions& options = {});

template <const Variant& Which>
SharedRules make_rules(const RuleOptions& options) {
  return rules_for(Which, options);
}

}  // namespace kingmaker::draughts

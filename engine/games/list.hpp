#pragma once

#include <string_view>
#include <vector>

#include "engine/catalog.hpp"

namespace kingmaker {

struct BuiltInGame {
  std::string_view name;
  MakeRules make;
};

// Each game's folder defines its function.
namespace chinese_checkers {
SharedRules make_rules(const RuleOptions& options);
}
namespace connect_four {
SharedRules make_rules(const RuleOptions& options);
}
namespace draughts {
struct Variant;
/// `variant` must outlive the rules.
SharedRules rules_for(const Variant& variant, const RuleOptions& options);
SharedRules checkers_rules(const RuleOptions& options);
}  // namespace draughts
namespace kalah {
SharedRules make_rules(const RuleOptions& options);
}

/// The first is the default.
std::vector<BuiltInGame> built_in_games();

}  // namespace kingmaker

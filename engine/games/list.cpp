// The one place outside a game's folder that names it.
#include "engine/games/list.hpp"

#include "engine/games/draughts/variant.hpp"

namespace kingmaker {
namespace {

template <const draughts::Variant& Which>
SharedRules draughts_rules(const RuleOptions& options) {
  return draughts::rules_for(Which, options);
}

}  // namespace

std::vector<BuiltInGame> built_in_games() {
  return {{"checkers", draughts::checkers_rules},
          {"kalah", kalah::make_rules},
          {"chinese-checkers", chinese_checkers::make_rules},
          {"connect-four", connect_four::make_rules},
          {"international", draughts_rules<draughts::kInternational>},
          {"russian", draughts_rules<draughts::kRussian>},
          {"brazilian", draughts_rules<draughts::kBrazilian>},
          {"pool", draughts_rules<draughts::kPool>},
          {"italian", draughts_rules<draughts::kItalian>}};
}

}  // namespace kingmaker

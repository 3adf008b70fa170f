// The one place outside a game's folder that names it.
#include "engine/games/list.hpp"

#include "engine/games/checkers/rules.hpp"
#include "engine/games/chinese_checkers/rules.hpp"
#include "engine/games/connect_four/rules.hpp"
#include "engine/games/draughts/rules.hpp"
#include "engine/games/kalah/rules.hpp"

namespace kingmaker {

std::vector<BuiltInGame> built_in_games() {
  return {{"checkers", checkers::make_rules},
          {"kalah", kalah::make_rules},
          {"chinese-checkers", chinese_checkers::make_rules},
          {"connect-four", connect_four::make_rules},
          {"international", draughts::make_rules<draughts::kInternational>},
          {"russian", draughts::make_rules<draughts::kRussian>},
          {"brazilian", draughts::make_rules<draughts::kBrazilian>},
          {"pool", draughts::make_rules<draughts::kPool>},
          {"italian", draughts::make_rules<draughts::kItalian>}};
}

}  // namespace kingmaker

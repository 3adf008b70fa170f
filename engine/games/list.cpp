// The one place outside a game's folder that names it.
#include "engine/games/list.hpp"

#include "engine/games/checkers/rules.hpp"
#include "engine/games/chinese_checkers/rules.hpp"
#include "engine/games/connect_four/rules.hpp"
#include "engine/games/kalah/rules.hpp"

namespace kingmaker {

std::vector<BuiltInGame> built_in_games() {
  return {{"checkers", checkers::make_rules},
          {"kalah", kalah::make_rules},
          {"chinese-checkers", chinese_checkers::make_rules},
          {"connect-four", connect_four::make_rules}};
}

}  // namespace kingmaker

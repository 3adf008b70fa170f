#include "engine/games/list.hpp"

#include "engine/games/chinese_checkers/chinese_checkers.hpp"
#include "engine/rules_of.hpp"

namespace kingmaker::chinese_checkers {

SharedRules make_rules(const RuleOptions& options) {
  require_known_keys("chinese-checkers", options, {"players"});
  const std::string players = options.contains("players") ? options.at("players") : "2";
  if (players != "2" && players != "3" && players != "4" && players != "6") {
    throw UsageError("Chinese checkers is for 2, 3, 4 or 6 players, not '{}'", excerpt(players));
  }
  return std::make_shared<RulesOf<ChineseCheckers>>(ChineseCheckers(std::stoi(players)));
}

}  // namespace kingmaker::chinese_checkers

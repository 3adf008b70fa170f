#include "engine/games/kalah/rules.hpp"

#include "engine/games/kalah/kalah.hpp"
#include "engine/rules_of.hpp"

namespace kingmaker::kalah {

SharedRules make_rules(const RuleOptions& options) {
  require_known_keys("kalah", options, {"stones", "capture"});
  RuleOptions chosen = options;
  chosen.insert({{"stones", "4"}, {"capture", "empty"}});
  const std::string& capture = chosen["capture"];
  if (capture != "empty" && capture != "standard") {
    throw UsageError("capture must be empty or standard, not '{}'", excerpt(capture));
  }
  const auto stones = static_cast<int>(integer_between("stones", chosen["stones"], 3, 6));
  return std::make_shared<RulesOf<Kalah>>(Kalah(stones, capture == "empty"));
}

}  // namespace kingmaker::kalah

#include "engine/catalog.hpp"

#include <array>

#include "engine/checkers/rules.hpp"
#include "engine/chinese_checkers/rules.hpp"
#include "engine/error.hpp"
#include "engine/kalah/rules.hpp"
#include "engine/text.hpp"

namespace kingmaker {
namespace {

struct Entry {
  std::string_view name;
  SharedRules (*make)(const RuleOptions&);
};

constexpr std::array kGames{
    Entry{"checkers", checkers::make_rules},
    Entry{"kalah", kalah::make_rules},
    Entry{"chinese-checkers", chinese_checkers::make_rules},
};

}  // namespace

std::vector<std::string> game_names() {
  std::vector<std::string> names;
  names.reserve(kGames.size());
  for (const Entry& entry : kGames) names.emplace_back(entry.name);
  return names;
}

SharedRules make_rules(std::string_view game, const RuleOptions& options) {
  for (const Entry& entry : kGames) {
    if (entry.name == game) return entry.make(options);
  }
  throw UsageError("unknown game '{}'; the games are {}", excerpt(game), join(game_names(), ", "));
}

}  // namespace kingmaker

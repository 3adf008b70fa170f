#include "engine/games/checkers/rules.hpp"

#include "engine/games/checkers/checkers.hpp"
#include "engine/games/checkers/hub_dialect.hpp"
#include "engine/rules_of.hpp"

namespace kingmaker::checkers {
namespace {

class CheckersRules final : public RulesOf<Checkers> {
 public:
  using RulesOf::RulesOf;

  SharedRules with_tables(const TableRequest& request) const override {
    return std::make_shared<CheckersRules>(Checkers(std::make_shared<const Tablebase>(request)));
  }
  const HubDialect* hub_dialect() const override { return &english_hub_dialect(); }
};

}  // namespace

GameInfo Checkers::info() {
  Grid grid{.rows = 8, .columns = 8, .features = {}, .policy = {}};
  for (int plane = 0; plane < 4; ++plane) {
    for (int square = 1; square <= 32; ++square) {
      grid.features.push_back({plane, row_of_square(square), column_of_square(square)});
    }
  }
  grid.policy = grid.features;
  return {.name = "checkers",
          .seat_names = {"Black", "White"},
          .encoding = {.features = 128, .policy_outputs = 128, .grid = grid},
          .pdn_game_type = 21,
          .ladder_rollouts = {5, 8, 16, 32, 64, 200},
          .ladder_depths = {1, 2, 3, 4, 6, 8},
          .opening_plies = 3,
          .balance_depth = 6,
          .balance_margin = 50,
          .turned_for_mover = true,
          .own_look = true};
}

SharedRules make_rules(const RuleOptions& options) {
  require_known_keys("checkers", options, {});
  return std::make_shared<CheckersRules>(Checkers());
}

}  // namespace kingmaker::checkers

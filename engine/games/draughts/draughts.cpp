#include "engine/games/draughts/draughts.hpp"

namespace kingmaker::draughts {
namespace {

/// Pool is written in two ways.
class PoolRules final : public FamilyRules<Draughts> {
 public:
  using FamilyRules::FamilyRules;

  SharedRules as_written(const GameType& type) const override {
    if (type.notation == "a1") throw Error("the Jamaican lettering of the squares is not read");
    if (type.white_starts == (info().seat_names[0] == "White")) return nullptr;
    return rules_for(type.white_starts ? kUnifiedPool : kPool, {});
  }
};

}  // namespace

GameInfo Draughts::info() const {
  const Geometry& board = *variant_->board;
  Grid grid{.rows = board.size, .columns = board.size, .features = {}, .policy = {}};
  for (int plane = 0; plane < (variant_->kings_fly ? 5 : 4); ++plane) {
    for (const int at : SetBits(board.all)) {
      grid.policy.push_back({plane, board.row_of(at), board.column_of(at)});
      if (plane < 4) grid.features.push_back(grid.policy.back());
    }
  }
  const bool large = board.size > 8;
  return {
      .name = std::string(variant_->name),
      .seat_names = {std::string(colour_of(*variant_, 0)), std::string(colour_of(*variant_, 1))},
      .encoding = {.features = static_cast<int>(grid.features.size()),
                   .policy_outputs = static_cast<int>(grid.policy.size()),
                   .grid = grid},
      .drawing_occurrence = variant_->drawing_occurrence,
      .ladder = {.rollouts = large ? std::vector{5, 16, 64} : std::vector{5, 8, 16, 32, 64, 200},
                 .depths = {1, 2, 3, 4, 6, 8},
                 .balance_depth = 6,
                 .balance_margin = 50,
                 .earliest_draw_ply = large ? 100 : LadderInfo().earliest_draw_ply},
      .pdn = {variant_->game_type, variant_->points_for_win,
              variant_ == &kUnifiedPool ? ",W,8,8,A0,0" : ""},
      .menu = {.title = std::string(variant_->title),
               .aim = "Take or block all of the other side's pieces."}};
}

SharedRules rules_for(const Variant& variant, const RuleOptions& options) {
  if (variant.name == kPool.name) return std::make_shared<PoolRules>(Draughts(variant), options);
  return std::make_shared<FamilyRules<Draughts>>(Draughts(variant), options);
}

}  // namespace kingmaker::draughts

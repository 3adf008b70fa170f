#include "engine/games/draughts/rules.hpp"

#include "engine/games/draughts/draughts.hpp"
#include "engine/games/draughts/hub_dialect.hpp"
#include "engine/rules_of.hpp"

namespace kingmaker::draughts {
namespace {

class FamilyDialect final : public Dialect {
 public:
  using Dialect::Dialect;

 private:
  Position position_of(const Board& board) const override {
    return dynamic_cast<const BoardOf<Draughts>&>(board).position();
  }
  Move move_of(const Board& board, int move) const override {
    return dynamic_cast<const BoardOf<Draughts>&>(board).moves()[move];
  }
};

class FamilyRules final : public RulesOf<Draughts> {
 public:
  explicit FamilyRules(const Variant& variant, std::shared_ptr<const Tablebase> tables = nullptr)
      : RulesOf(Draughts(variant, std::move(tables))), variant_(&variant), dialect_(variant) {}

  SharedRules with_tables(const TableRequest& request) const override {
    return std::make_shared<FamilyRules>(*variant_,
                                         std::make_shared<const Tablebase>(*variant_, request));
  }
  int built_table_pieces(const Path& folder) const override {
    return draughts::built_table_pieces(*variant_, folder);
  }
  const HubDialect* hub_dialect() const override { return &dialect_; }

  SharedRules as_written(const GameType& type) const override {
    if (variant_->name != kPool.name) return nullptr;
    if (type.notation == "a1") throw Error("the Jamaican lettering of the squares is not read");
    if (type.white_starts == variant_->white_starts) return nullptr;
    return rules_for(type.white_starts ? kUnifiedPool : kPool);
  }

 private:
  const Variant* variant_;
  FamilyDialect dialect_;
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
      .pdn_game_type = variant_->game_type,
      .ladder_rollouts = large ? std::vector{5, 16, 64} : std::vector{5, 8, 16, 32, 64, 200},
      .ladder_depths = {1, 2, 3, 4, 6, 8},
      .opening_plies = 3,
      .balance_depth = 6,
      .balance_margin = 50,
      .turned_for_mover = true,
      .own_look = true,
      .drawing_occurrence = variant_->drawing_occurrence,
      .points_for_win = variant_->points_for_win,
      .automatic_table_pieces = automatic_table_pieces(*variant_),
      .pdn_notation = variant_ == &kUnifiedPool ? ",W,8,8,A0,0" : "",
      .earliest_draw_ply = large ? 100 : GameInfo::kUsualDrawPly};
}

SharedRules rules_for(const Variant& variant, const RuleOptions& options) {
  require_known_keys(variant.name, options, {});
  return std::make_shared<FamilyRules>(variant);
}

}  // namespace kingmaker::draughts

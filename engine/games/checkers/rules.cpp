#include "engine/games/checkers/rules.hpp"

#include "engine/games/checkers/checkers.hpp"
#include "engine/games/checkers/hub_dialect.hpp"
#include "engine/games/draughts/draughts.hpp"
#include "engine/games/draughts/hub_dialect.hpp"
#include "engine/rules_of.hpp"

namespace kingmaker::checkers {
namespace {

class EnglishDialect final : public draughts::Dialect {
 public:
  EnglishDialect() : Dialect(draughts::kAmerican) {}

 private:
  draughts::Position position_of(const Board& board) const override {
    return general(dynamic_cast<const BoardOf<Checkers>&>(board).position());
  }
  draughts::Move move_of(const Board& board, int move) const override {
    return general(dynamic_cast<const BoardOf<Checkers>&>(board).moves()[move]);
  }
};

class CheckersRules final : public RulesOf<Checkers> {
 public:
  using RulesOf::RulesOf;

  SharedRules with_tables(const TableRequest& request) const override {
    return std::make_shared<CheckersRules>(Checkers(std::make_shared<const Tablebase>(request)));
  }
  int built_table_pieces(const Path& folder) const override {
    return draughts::built_table_pieces(draughts::kAmerican, folder);
  }
  const HubDialect* hub_dialect() const override { return &english_hub_dialect(); }
};

}  // namespace

const HubDialect& english_hub_dialect() {
  static const EnglishDialect dialect;
  return dialect;
}

GameInfo Checkers::info() { return draughts::Draughts(draughts::kAmerican).info(); }

SharedRules make_rules(const RuleOptions& options) {
  require_known_keys("checkers", options, {});
  return std::make_shared<CheckersRules>(Checkers());
}

}  // namespace kingmaker::checkers

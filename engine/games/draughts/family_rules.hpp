#pragma once

#include "engine/games/draughts/hub_dialect.hpp"
#include "engine/games/draughts/tablebase/tablebase.hpp"
#include "engine/games/list.hpp"
#include "engine/rules_of.hpp"

namespace kingmaker::draughts {

/// For Draughts, or a class derived from it. No game of the family has options.
template <Game G>
class FamilyRules : public RulesOf<G> {
 public:
  FamilyRules(const G& game, const RuleOptions& options)
      : RulesOf<G>(game), dialect_(game.variant()), tablebases_(game.variant()) {
    require_known_keys(game.variant().name, options, {});
  }

  const Endgames* endgames() const override { return &tablebases_; }
  const HubDialect* hub_dialect() const override { return &dialect_; }

 private:
  Dialect dialect_;
  Tablebases tablebases_;
};

}  // namespace kingmaker::draughts

#pragma once

#include "engine/games/draughts/position.hpp"
#include "engine/outcome.hpp"

namespace kingmaker::draughts {

/// The baseline's opinion of a quiet position, for seat 0, with 100 for a man.
int evaluate(const Variant& variant, const Position& position);

/// The referee counts 2 for a man, 3 for a king and 6 for one that flies, and nothing else.
Outcome referees_call(const Variant& variant, const Position& position);

}  // namespace kingmaker::draughts

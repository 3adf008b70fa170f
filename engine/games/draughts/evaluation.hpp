#pragma once

#include "engine/games/draughts/position.hpp"

namespace kingmaker::draughts {

/// The baseline's opinion of a quiet position, for seat 0, with 100 for a man.
int evaluate(const Variant& variant, const Position& position);

}  // namespace kingmaker::draughts

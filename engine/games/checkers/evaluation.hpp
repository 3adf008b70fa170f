#pragma once

#include "engine/games/checkers/position.hpp"

namespace kingmaker::checkers {

/// The baseline's opinion of a quiet position, for Black, with 100 for a man.
int evaluate(const Position& position);

}  // namespace kingmaker::checkers

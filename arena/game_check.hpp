#pragma once

#include "engine/invariants.hpp"

namespace kingmaker {

/// The invariants of the engine, and that each game reads back from its PDN.
GameCheck check_game(const SharedRules& rules, int64_t positions, uint64_t seed);

}  // namespace kingmaker

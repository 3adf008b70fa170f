#pragma once

#include "engine/rules.hpp"

namespace kingmaker::checkers {

/// The Hub protocol's spelling of English checkers, as pydraughts uses it. A position is turned
/// round and has its colours swapped, so that the first mover is "white" as in international
/// draughts. Moves keep the standard numbers; a jump is its two ends and then the captured squares.
const HubDialect& english_hub_dialect();

}  // namespace kingmaker::checkers

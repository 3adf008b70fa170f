#pragma once

#include "players/spec.hpp"

namespace kingmaker {

/// About as much thought as `seconds` allow on a usual core, counted in nodes so that the answer is
/// the same every time. A far slower player is still held to ten times as long, or a second.
Limits steady_limits(const PlayerSpec& spec, const GameInfo& game, double seconds);

}  // namespace kingmaker

#pragma once

#include "arena/rating/chart.hpp"
#include "engine/rules.hpp"
#include "storage/run_folder.hpp"

namespace kingmaker {

/// What the ladder games that a run has kept say, with no more played: its checkpoints, by their
/// paths, and then the rungs. Empty for a run that has not been rated.
std::vector<Rating> kept_ratings(const RunFolder& run, const SharedRules& rules);

}  // namespace kingmaker

#pragma once

#include "arena/rating/chart.hpp"
#include "arena/rating/ladder.hpp"
#include "engine/rules.hpp"
#include "storage/run_folder.hpp"

namespace kingmaker {

struct KeptRatings {
  std::vector<Rating> ratings{};  ///< The checkpoints, by their paths, and then the rungs.
  /// The one that the last evaluation named, unless the run has made checkpoints since.
  std::optional<Leader> best{};
};

/// What the ladder games that a run has kept say, with no more played. Empty for a run that has not
/// been rated.
KeptRatings kept_ratings(const RunFolder& run, const SharedRules& rules);

}  // namespace kingmaker

// Ladder games that a run keeps, so that rating it again plays only what is new.
#pragma once

#include "arena/rating/fit.hpp"
#include "io/files.hpp"

namespace kingmaker {

/// The file in `folder` for the current version of the ladder.
Path results_path(const Path& folder);
/// Empty if there is no such file. Throws if it is damaged.
Results load_results(const Path& path);
void save_results(const Results& results, const Path& path);

}  // namespace kingmaker

// What a run has for rating: its checkpoints, and the games that they have played.
#pragma once

#include <string>
#include <vector>

#include "arena/rating/chart.hpp"
#include "arena/rating/fit.hpp"
#include "arena/rating/ladder.hpp"
#include "engine/rules.hpp"
#include "io/error.hpp"
#include "io/files.hpp"
#include "nn/model.hpp"
#include "storage/run_folder.hpp"

namespace kingmaker {

// Finds the models that a user asks to have rated.

struct Checkpoint {
  std::string source;  ///< The run folder or model file that the user named.
  Path path;
  Model model;

  /// Its name in the results, which holds wherever the file is moved.
  std::string key() const { return "model:" + model.fingerprint(); }
};

/// Each folder of runs gives way to those of its runs that have a model, and are of `game` if that
/// is not null.
std::vector<std::string> runs_and_models(const std::vector<std::string>& sources,
                                         const SharedRules& game);

/// A run may be training, so a checkpoint that has gone or is damaged is passed over.
std::vector<Checkpoint> checkpoints_of(const std::string& source, const GameInfo& game,
                                       const Notices& notices);

// Ladder games that a run keeps, so that rating it again plays only what is new.

/// The file in `folder` for the current version of the ladder.
Path results_path(const Path& folder);
/// Empty if there is no such file. Throws if it is damaged.
Results load_results(const Path& path);
void save_results(const Results& results, const Path& path);

struct KeptRatings {
  std::vector<Rating> ratings{};  ///< The checkpoints, by their paths, and then the rungs.
  /// The one that the last evaluation named, unless the run has made checkpoints since.
  std::optional<Leader> best{};
};

/// What the ladder games that a run has kept say, with no more played. Empty for a run that has not
/// been rated.
KeptRatings kept_ratings(const RunFolder& run, const SharedRules& rules);

}  // namespace kingmaker

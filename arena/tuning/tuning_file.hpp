// How far a tuning has got, so that it can be taken up again.
#pragma once

#include <string>

#include "arena/tuning/spsa.hpp"
#include "io/files.hpp"

namespace kingmaker {

struct TuningState {
  std::string subject;  ///< The weights, the player's options and the parameters, as one text.
  Spsa spsa{};
  double seconds_left = 0;  ///< Of climbing.
  double budget = 0;        ///< What was last asked for.
  bool checked = false;
};

/// Leaves `state` as it is if there is no such file. Throws if the file is damaged, or is of
/// another subject.
void load_tuning(const Path& path, TuningState& state);
void save_tuning(const Path& path, const TuningState& state);

}  // namespace kingmaker

// What a run's settings ask of the machine.
#pragma once

#include "train/settings.hpp"

namespace kingmaker {

/// The threads that `run.threads` stands for.
int threads_for(const Settings& settings);
/// As many of those as can run at once.
int cores_for(const Settings& settings);
/// How many slices a learner's step is cut into on the cores.
int slices_for(const Settings& settings);

/// Throws a UsageError that names the settings to lower, if a run could not fit in memory.
void require_room(const Settings& settings, const GameInfo& game);

}  // namespace kingmaker

// Short runs that are thrown away, to learn how fast this machine trains.
#pragma once

#include <atomic>

#include "io/error.hpp"
#include "train/metrics.hpp"
#include "train/settings.hpp"

namespace kingmaker {

/// The pace of a run.
struct Pace {
  double positions_per_second = 0;
  double samples_per_second = 0;
  Load load{};
};

/// Trains for `seconds`, from the weights of `initial` if that is not null, and makes no probes.
Pace trial_run(const SharedRules& rules, Settings settings, const Model* initial, double seconds,
               const std::atomic<bool>& stop);

/// Whether a run learns from more samples a second with its learner on `gpu` than on the cores.
/// It notes the figures. With `learns_only` the run's games come from elsewhere.
bool learns_faster_on(const std::string& gpu, const SharedRules& rules, Settings settings,
                      bool learns_only, const std::atomic<bool>& stop, const Notices& notices);

}  // namespace kingmaker

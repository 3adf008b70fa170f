#pragma once

#include <atomic>
#include <string>

#include "players/entrant.hpp"
#include "train/run_setup.hpp"

namespace kingmaker {

struct SamplingRequest {
  std::string model;  ///< A run folder, a model file, or "shipped".
  Path out;
  GameChoice game{};
  Assignments overrides{};  ///< Of the model's recipe. Without a length it plays for a minute.
};

/// Adds the samples of self-play to a folder, on the threads of the current TBB arena.
Totals make_samples(const SamplingRequest& request, const std::atomic<bool>& stop,
                    const Notices& notices = {});

}  // namespace kingmaker

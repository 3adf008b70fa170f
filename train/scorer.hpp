#pragma once

#include <atomic>
#include <optional>

#include "train/probe.hpp"
#include "train/run.hpp"
#include "train/thread_pool.hpp"

namespace kingmaker {

struct Score {
  MatchResult match;
  int64_t opponent_steps = 0;  ///< Of the run's own network that it met, or 0 for the baseline.
};

/// Has a Probe play beside the training, and keeps its opponent in the run's folder.
class Scorer {
 public:
  Scorer(const SharedRules& rules, const Settings& settings, Placement placement, Run& run,
         const Warn& warn);

  /// Returns a match that has ended since it was last asked, or else gives the pool another if one
  /// is due after `seconds` of training. That is given up if `over` returns true.
  std::optional<Score> tend(ThreadPool& pool, double seconds, const std::function<bool()>& over);
  /// On all the threads of the current TBB arena, once the pool has gone.
  std::optional<Score> measure_finally(double seconds, const std::atomic<bool>& stop);

 private:
  void take_on(const Model& former);
  std::optional<Score> score_of(std::optional<MatchResult> match) const;

  Settings settings_;
  Placement placement_;
  Run* run_;
  Probe probe_;
  int64_t opponent_steps_ = 0;
  Model measured_;
  std::optional<MatchResult> match_;
  std::atomic<bool> playing_ = false;  // while it is, the two above and the probe are the pool's
};

}  // namespace kingmaker

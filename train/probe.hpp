#pragma once

#include <atomic>
#include <optional>

#include "arena/match.hpp"
#include "train/settings.hpp"

namespace kingmaker {

/// Measures a run against the baseline as it goes, within a share of its time. The opponent is
/// fixed, because a network can beat each of its predecessors without getting any better.
class Probe {
 public:
  Probe(SharedRules rules, const ProbeSettings& settings);

  /// Whether the run, which has trained for `seconds` since it was opened, has earned the time for
  /// a short match.
  bool due(double seconds) const;
  std::optional<MatchResult> measure(const EvaluatorSource& network, double seconds,
                                     const std::atomic<bool>& stop);
  /// Plays as many games as the rest of the share allows.
  std::optional<MatchResult> measure_finally(const EvaluatorSource& network, double seconds,
                                             const std::atomic<bool>& stop);

 private:
  std::optional<MatchResult> play(const EvaluatorSource& network, int openings, double allowance,
                                  const std::atomic<bool>& stop);

  SharedRules rules_;
  ProbeSettings settings_;
  std::vector<Opening> openings_;
  size_t next_opening_ = 0;
  double spent_ = 0;
  double last_cost_ = 0.1;
};

}  // namespace kingmaker

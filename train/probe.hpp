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
  /// With `batched`, the network gets the positions of many games at once.
  Probe(SharedRules rules, const ProbeSettings& settings, bool batched = false);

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

  MatchResult play_in_waves(const EvaluatorSource& network, std::span<const Opening> openings,
                            double allowance, const std::atomic<bool>& stop);

  SharedRules rules_;
  ProbeSettings settings_;
  bool batched_;
  size_t wave_ = 2;  // the openings in flight at once, which grow while there is time
  std::vector<Opening> openings_;
  size_t next_opening_ = 0;
  double spent_ = 0;
  double last_cost_ = 0.1;
};

}  // namespace kingmaker

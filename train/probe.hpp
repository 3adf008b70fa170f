#pragma once

#include <atomic>
#include <optional>

#include "arena/match.hpp"
#include "train/run.hpp"
#include "train/settings.hpp"
#include "train/thread_pool.hpp"

namespace kingmaker {

/// Measures a run as it goes, within a share of its time. The opponent stays fixed for as long as
/// it takes any points, because a network can beat each of its predecessors without getting any
/// better.
class Probe {
 public:
  /// With `batched`, the network gets the positions of many games at once.
  Probe(SharedRules rules, const ProbeSettings& settings, bool batched = false);

  /// Whether the run, which has trained for `seconds` since it was opened, has earned the time for
  /// a short match.
  bool due(double seconds) const;
  /// Takes one of the run's `threads`, and counts as that part of its time.
  std::optional<MatchResult> measure(const EvaluatorSource& network, double seconds, int threads,
                                     const std::atomic<bool>& stop);
  /// Plays as many games as the rest of the share allows.
  std::optional<MatchResult> measure_finally(const EvaluatorSource& network, double seconds,
                                             const std::atomic<bool>& stop);

  /// Whether the opponent has lost so many games running that the score says nothing any more.
  bool has_swept() const;
  /// A deeper baseline is soon too slow, and no harder in a game whose evaluation is poor. The
  /// network that swept the last opponent is harder in any game, at the same cost.
  void take_on(EvaluatorSource former);

 private:
  Entrant entrant_of(const EvaluatorSource& network) const;
  Entrant opponent() const;
  std::optional<MatchResult> play(const EvaluatorSource& network, int openings, double allowance,
                                  int threads, const std::atomic<bool>& stop);

  MatchResult play_in_waves(const EvaluatorSource& network, std::span<const Opening> openings,
                            double allowance, const std::atomic<bool>& stop);

  SharedRules rules_;
  ProbeSettings settings_;
  bool batched_;
  size_t wave_ = 4;  // the openings in flight at once, which grow while there is time
  std::vector<Opening> openings_;
  size_t next_opening_ = 0;
  EvaluatorSource former_;  // null while the opponent is the baseline
  int wins_running_ = 0;
  double spent_ = 0;
  double last_cost_ = 0.1;
};

/// `steps` are those of the run's own network that is the opponent, or 0 for the baseline.
std::string opponent_text(const ProbeSettings& settings, int64_t steps);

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

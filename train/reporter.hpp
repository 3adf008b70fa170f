#pragma once

#include <functional>

#include "interchange/tensorboard.hpp"
#include "io/stopwatch.hpp"
#include "train/metrics.hpp"
#include "train/scorer.hpp"

namespace kingmaker {

/// What the learner did in a round.
struct LearnerRound {
  int steps = 0;
  Losses loss_sums{};
  double waited = 0;  ///< Seconds, for the round's games.
  double spun = 0;    ///< Processor seconds of the round in which threads were awake but idle.
};

/// Sums up a run's rounds, for its folder and for whoever watches.
class Reporter {
 public:
  Reporter(SharedRules rules, const Settings& settings, Run& run,
           std::function<void(const Metrics&)> on_progress);

  void note(const Delivery& delivery, const LearnerRound& round);
  /// Reports every second, or more rarely as a long run goes on, and whenever there is a score.
  void report(const std::optional<Score>& score, double learning_rate);

 private:
  /// What has happened since the last report.
  struct Interval {
    Totals start{};
    Losses loss_sums{};
    int64_t decisive_games = 0;
    int64_t plies = 0;
    std::vector<int> latest_game{};
    std::optional<Lag> lag{};
    Stopwatch clock{};
    double cpu_start = cpu_seconds();
    double seconds = 0;  // as they pass, to the end of its last round
    double core_seconds = 0;
    double waited = 0;
    double spun = 0;
  };

  Metrics metrics() const;

  SharedRules rules_;
  int batch_;
  int cores_;
  Run* run_;
  std::function<void(const Metrics&)> on_progress_;
  EventFile events_;
  Interval interval_;
};

}  // namespace kingmaker

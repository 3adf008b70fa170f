#pragma once

#include <functional>
#include <optional>

#include "interchange/tensorboard.hpp"
#include "io/files.hpp"
#include "io/json.hpp"
#include "io/stopwatch.hpp"
#include "stats/statistics.hpp"
#include "train/learner.hpp"
#include "train/probe.hpp"
#include "train/supply.hpp"

namespace kingmaker {

/// How well a run uses its cores, in shares of its time.
struct Load {
  double busy = 0;          ///< The mean over the cores.
  double learner_wait = 0;  ///< When the learner had taken its steps and the games had not come.

  /// A learner that is seldom done before the games sets the pace.
  std::string_view limit() const { return learner_wait < 0.1 ? "learner" : "players"; }
};

/// A run's progress. Rates and means cover the time since the previous report.
struct Metrics {
  Totals totals;
  double share_done = 0;
  double seconds_left = 0;
  double positions_per_second = 0;
  std::optional<Losses> losses{};
  double learning_rate = 0;
  double decisive_share = 0;
  double game_plies = 0;
  int64_t window_positions = 0;
  /// The games of a short match, if there were any since the previous report.
  std::optional<Estimate> probe{};
  int probe_games = 0;
  double samples_per_second = 0;  ///< That the learner took.
  /// Present if the games came from other processes.
  std::optional<Lag> lag{};
  /// Of the run's own network that those games were against, or 0 for the baseline.
  int64_t probe_opponent_steps = 0;
  Load load{};
};

/// A line of metrics.jsonl, with `seconds_left` as well.
Json progress_json(const Metrics& metrics);

/// Rows of metrics.jsonl, each a JSON object; a line that is torn or damaged is left out. It gives
/// up to `rows` evenly spaced ones, up to four times as many of those with a score, and the last.
/// Only these are parsed, so a long run costs little more than a short one.
std::vector<std::string> sample_metrics(const Path& path, size_t rows);

/// Drops what was written after the state that a run resumes from, and any torn line.
void rewind_metrics(const Path& path, const Totals& totals);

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

#pragma once

#include <optional>

#include "io/files.hpp"
#include "io/json.hpp"
#include "stats/statistics.hpp"
#include "train/learner.hpp"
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

/// The numbers of a line of metrics.jsonl, by their keys.
std::vector<std::pair<std::string, double>> numbers_of(const Metrics& metrics);

/// A line of metrics.jsonl, with `seconds_left` as well.
Json progress_json(const Metrics& metrics);

/// Adds one line to metrics.jsonl.
void append_metrics(const Path& path, const Metrics& metrics);

/// Rows of metrics.jsonl, each a JSON object; a line that is torn or damaged is left out. It gives
/// up to `rows` evenly spaced ones, up to four times as many of those with a score, and the last.
/// Only these are parsed, so a long run costs little more than a short one.
std::vector<std::string> sample_metrics(const Path& path, size_t rows);

/// Drops what was written after the state that a run resumes from, and any torn line.
void rewind_metrics(const Path& path, const Totals& totals);

}  // namespace kingmaker

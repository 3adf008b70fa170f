// Trains every arm with every seed, and compares each with the first.
#pragma once

#include <functional>

#include "train/experiment/report.hpp"
#include "train/experiment/runner.hpp"

namespace kingmaker {

/// What is to be expected of an experiment, before it runs or as it does.
struct Forecast {
  std::string game;
  int arms = 0;
  int seeds = 0;
  int workers = 0;
  int trials_left = 0;
  /// If no other process helps and no arm stops early. A budget in games has none until one seed is
  /// trained.
  std::optional<double> seconds_left{};
  double margin = 0;      ///< The half-width of an arm's interval, in Elo.
  double resolution = 0;  ///< The difference that is found four times in five.
  bool measured = false;  ///< Whether those two are from its own seeds, and not from usual ones.
};

struct ExperimentRequest {
  OwnProgram program;
  Path out;
  /// An experiment's file, a plain config or the name of a built-in one. With none, and nothing
  /// varied, the experiment is the one in `out`.
  std::string file{};
  std::string encoding{};
  Assignments overrides{};            ///< As in the file, such as "experiment.seeds".
  std::vector<std::string> varied{};  ///< Each is KEY=A,B.
  std::string fallback_game{};        ///< If nothing else names one; empty for the default.
  const std::atomic<bool>* stop = nullptr;
  std::function<void(const Forecast&)> on_start = [](const Forecast&) {};
  /// Called about once a second, from another thread.
  std::function<void(const Forecast&, const ExperimentReport&)> on_progress =
      [](const Forecast&, const ExperimentReport&) {};
};

/// Checks the request, and writes nothing.
Forecast plan_experiment(const ExperimentRequest& request, const Notices& notices = {});

/// Works on as many runs at once as the current TBB arena has threads, until all are done, by this
/// process or by others. If it is stopped, it reports the seeds so far.
ExperimentReport run_experiment(const ExperimentRequest& request, const Notices& notices = {});

}  // namespace kingmaker

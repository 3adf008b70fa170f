// Trains every arm with every seed, and compares each with the first.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "train/experiment/report.hpp"
#include "train/experiment/runner.hpp"

namespace kingmaker {

// Shares out the work of an experiment among threads and processes. All that they know of each
// other is in the folder: a trial's record says what is done, and a lock that someone is doing the
// rest. The system frees the lock of a process that dies.

/// Used by one thread at a time.
class Schedule {
 public:
  struct Task {
    TrialId id;
    std::optional<Trial> trained;  ///< Present if the task is to rate it, and not to train it.
    Descriptor lock;
  };

  Schedule(ExperimentFolder folder, Design design)
      : folder_(std::move(folder)), design_(std::move(design)) {}

  const Design& design() const { return design_; }
  const Trials& trials() const { return trials_; }
  const std::map<int, std::string>& failures() const { return failures_; }

  /// Reads what others have done, and whether they have asked for more seeds.
  void refresh();
  /// The trials that are still to be trained or rated, in turn. A seed's arms come together, and
  /// each seed begins with another, so that a machine whose speed drifts favours none.
  std::vector<TrialId> remaining() const;
  /// The first task that is ready and that nobody else has.
  std::optional<Task> claim();
  /// This process gives up an arm. A later one tries it again.
  void fail(int arm, const std::string& cause) { failures_.emplace(arm, cause); }

 private:
  void reload(TrialId id);

  ExperimentFolder folder_;
  Design design_;
  Trials trials_;
  std::map<int, std::string> failures_;
};

/// What the folder's trials show now, which its files of results may be behind. Only the game, the
/// players' options and the failures are from those.
ExperimentReport report_so_far(const ExperimentFolder& folder);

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

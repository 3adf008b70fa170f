// Shares out the work of an experiment among threads and processes. All that they know of each
// other is in the folder: a trial's record says what is done, and a lock that someone is doing the
// rest. The system frees the lock of a process that dies.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "train/experiment/report.hpp"

namespace kingmaker {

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

}  // namespace kingmaker

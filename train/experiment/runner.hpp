// Trains and rates the runs of an experiment, one at a time on the calling thread.
#pragma once

#include <atomic>
#include <mutex>

#include "io/error.hpp"
#include "io/text.hpp"
#include "players/entrant.hpp"
#include "records/opening.hpp"
#include "train/experiment/folder.hpp"
#include "train/plan.hpp"

namespace kingmaker {

/// A run has failed in a way that need not affect the other arms.
class TrialFailure : public Error {
 public:
  using Error::Error;
};

/// The program that trains the arms that name none.
struct OwnProgram {
  Path path;
  std::vector<std::string> plugins{};
};

class TrialRunner {
 public:
  /// The time of a run's rating, as shares of that of the first arm's training.
  static constexpr double kEndShare = 0.2;
  static constexpr double kCheckpointShare = 0.03;
  static constexpr int kCheckpoints = 3;
  static constexpr int kOpenings = 2000;

  /// Throws UsageError if an arm could not run, or could not be compared with the first.
  TrialRunner(Design design, OwnProgram own, const ExperimentFolder& folder,
              const Notices& notices);

  const Inputs& inputs() const { return inputs_; }
  const SharedRules& rules() const { return rules_; }
  /// The options of the players that rate the runs.
  std::string play() const { return options_text(player_.given); }
  Budget budget(int arm) const;
  /// The most threads that one run uses.
  int threads() const { return threads_; }

  /// Begins a run or takes it up again. Returns nothing if it was stopped.
  std::optional<Trial> train(const ExperimentFolder& folder, TrialId id,
                             const std::atomic<bool>& stop) const;
  /// The first arm's run with that seed must be trained too. Empty if it was stopped.
  std::vector<Measurement> rate(const ExperimentFolder& folder, TrialId id,
                                const std::atomic<bool>& stop) const;

 private:
  void check_arm(const Arm& arm, const Notices& notices);
  void check_other_build(const Arm& arm, const Notices& notices);
  void choose_play();
  void require_unchanged(const Arm& arm) const;
  Arm arm_of(TrialId id) const;
  std::vector<std::string> command(const Arm& arm, const std::string& name) const;
  std::string config_of(const Arm& arm) const;
  std::vector<Opening> openings_for(double training_seconds, const std::atomic<bool>& stop) const;
  Entrant entrant(const Arm& arm, const Path& model) const;

  Design design_;
  OwnProgram own_;
  Inputs inputs_;
  SharedRules rules_;
  std::vector<Budget> budgets_;
  int threads_ = 1;
  bool residual_ = false;
  bool cpu_clock_ = true;
  bool over_hub_ = false;
  PlayerSpec player_{PlayerKind::kModel};
  mutable std::mutex generating_;
  mutable std::vector<Opening> openings_;
};

}  // namespace kingmaker

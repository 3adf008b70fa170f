#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "io/stopwatch.hpp"
#include "train/metrics.hpp"
#include "train/resources.hpp"

namespace kingmaker {

struct TrainingObserver {
  std::function<void(const Metrics&)> on_progress = [](const Metrics&) {};
  Warn on_warning = [](const std::string&) {};
};

/// The loop that trains a run.
class Trainer {
 public:
  /// Opens the run in `folder`, or starts one, from the weights of `initial` if there is one.
  /// If that is another network than the settings describe, it is the run's teacher instead.
  /// `budget` revises the plan of an existing run.
  Trainer(SharedRules rules, Settings settings, const Path& folder, std::optional<Budget> budget,
          TrainingObserver observer = {}, const Model* initial = nullptr);

  /// Trains until the plan is finished or `stop` is raised, and saves. The rounds in progress are
  /// then dropped, so that a stopped run goes on exactly as an unbroken one would.
  void train(const std::atomic<bool>& stop);
  /// The same on games from elsewhere.
  void train(Supply& supply, const std::atomic<bool>& stop);

  const Totals& totals() const { return run_.totals(); }
  const Placement& placement() const { return placement_; }
  const Plan& plan() const { return run_.plan(); }
  bool finished() const { return run_.finished(); }
  /// How the finished network fared in the last short match.
  const std::optional<Score>& final_score() const { return final_score_; }

 private:
  void run_rounds(Supply& supply, Scorer& scorer, Reporter& reporter,
                  const std::atomic<bool>& stop);
  void order(Supply& supply, const Model& player, ThreadPool& pool);
  /// Adds an expert, once the run has the positions for it.
  void grow(Learner& learner) const;
  LearnerRound learn(Learner& learner, ThreadPool& pool, const std::atomic<bool>& over) const;
  int steps_due() const;
  double rate(const Plan& schedule, const Totals& at) const;
  /// On the clock that the run counts by.
  double now() const;
  double seconds_for_round() const;

  SharedRules rules_;
  Settings settings_;
  TrainingObserver observer_;
  Placement placement_;
  std::optional<SavedSupply> saved_;
  Run run_;
  Stopwatch age_;
  int64_t games_ordered_ = 0;
  std::optional<Score> final_score_;
};

}  // namespace kingmaker

#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "interchange/tensorboard.hpp"
#include "io/alarm.hpp"
#include "io/stopwatch.hpp"
#include "train/metrics.hpp"
#include "train/probe.hpp"
#include "train/resources.hpp"
#include "train/resume_store.hpp"
#include "train/soundness.hpp"
#include "train/supply.hpp"

namespace kingmaker {

class Probe;

struct TrainingObserver {
  std::function<void(const Metrics&)> on_progress = [](const Metrics&) {};
  Warn on_warning = [](const std::string&) {};
};

/// One run: its folder, held under lock, and the loop that trains it.
class Trainer {
 public:
  /// Opens the run in `folder`, or starts one, from the weights of `initial` if there is one.
  /// If that is another network than the settings describe, it is the run's teacher instead.
  /// `budget` revises the plan of an existing run.
  Trainer(SharedRules rules, Settings settings, const Path& folder, std::optional<Budget> budget,
          TrainingObserver observer = {}, const Model* initial = nullptr);

  /// Trains until the plan is finished or `stop` is raised, and saves. The round in progress is
  /// then dropped, so that a stopped run goes on exactly as an unbroken one would.
  void train(const std::atomic<bool>& stop);
  /// The same on games from elsewhere.
  void train(Supply& supply, const std::atomic<bool>& stop);

  const Totals& totals() const { return state_.totals; }
  const Placement& placement() const { return placement_; }
  const Plan& plan() const { return state_.plan; }
  /// A plan so short that its games came in one round still owes the learning from them.
  bool finished() const {
    return plan().finished(totals()) &&
           (totals().steps > plan().warm_from || lessons().size() == 0);
  }
  /// How the finished network fared in the last short match.
  const std::optional<MatchResult>& final_probe() const { return final_probe_; }
  /// Of the run's own network that those matches are against, or 0 for the baseline.
  int64_t opponent_steps() const { return opponent_steps_; }

 private:
  /// What has happened since the last report.
  struct Interval {
    Totals start{};
    Losses loss_sums{};
    int64_t decisive_games = 0;
    int64_t plies = 0;
    std::vector<int> latest_game{};
    std::optional<Lag> lag{};
  };

  /// The steps of a round, and the sums of their losses.
  struct Lesson {
    int steps = 0;
    Losses loss_sums{};
  };

  void open(std::optional<Budget> budget);
  void keep_teacher();
  void go_back_to_sound_weights();
  void run_rounds(Supply& supply, const std::atomic<bool>& stop);
  void recall_opponent(Probe& probe);
  bool run_round(Supply& supply, Learner& learner, const std::atomic<bool>& stop);
  /// Seconds on the clock that the run counts by.
  double now() const;
  Alarm end_of_round(const std::atomic<bool>& stop) const;
  double seconds_for_round() const;
  Lesson learn(Learner& learner, const std::atomic<bool>& stop) const;
  void absorb(Delivery delivery, const Lesson& lesson, LearnerState learned);
  SoundnessTest soundness_test() const;
  const ReplayWindow& lessons() const { return data_ ? *data_ : window_; }
  int steps_for_round() const;
  int games_for_round() const;
  double guidance() const;
  double rate(const Plan& schedule, const Totals& at) const;
  Model model() const;
  Model player() const;
  EvaluatorSource network(const Tensors& weights) const;
  void report(const std::optional<MatchResult>& probe);
  void write_recent_game() const;
  void save();
  void publish() const;
  bool is_published() const;

  SharedRules rules_;
  Settings settings_;
  TrainingObserver observer_;
  Placement placement_;
  std::optional<ReplayWindow> data_;  // saved samples, which take the place of self-play
  Model blank_;                       // the model's description, without weights
  std::optional<Model> teacher_;
  RunFolder folder_;
  Descriptor lock_;
  ResumeStore store_;
  std::optional<EventFile> events_;

  Stopwatch age_;
  RunState state_;
  Tensors sound_weights_;  // as last saved
  // A model that 0.1.0 published stays as it is, since ratings are kept by its checksum.
  std::optional<int64_t> unrounded_step_;
  ReplayWindow window_;
  Interval interval_;
  std::optional<MatchResult> final_probe_;
  int64_t opponent_steps_ = 0;
};

}  // namespace kingmaker

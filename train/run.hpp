#pragma once

#include <optional>

#include "io/error.hpp"
#include "io/threads.hpp"
#include "nn/model.hpp"
#include "storage/run_folder.hpp"
#include "train/resume_store.hpp"
#include "train/soundness.hpp"
#include "train/supply.hpp"

namespace kingmaker {

/// Writes a run's model and its checkpoints, for players to load.
class Publisher {
 public:
  Publisher(RunFolder folder, int checkpoints_kept)
      : folder_(std::move(folder)), checkpoints_kept_(checkpoints_kept) {}

  /// Whether the folder has this model whole. Warns of damaged files, and throws on newer ones.
  bool finds(const Model& model, const Warn& warn);
  void publish(const Model& model) const;

 private:
  RunFolder folder_;
  int checkpoints_kept_;
  // Release 0.1.0 did not round what it published. Such a model stays as it is, since ratings are
  // kept by its checksum.
  std::optional<int64_t> unrounded_step_;
};

/// A run between two rounds, and its folder, which it holds under lock.
class Run {
 public:
  /// As the Trainer's. `saved` is null, or the samples that take the place of self-play's.
  Run(const GameInfo& game, Settings settings, Placement placement, const Path& folder,
      std::optional<Budget> budget, Warn warn, const Model* initial, const ReplayWindow* saved);

  const RunFolder& folder() const { return folder_; }
  const RunState& state() const { return state_; }
  const Totals& totals() const { return state_.totals; }
  const Plan& plan() const { return state_.plan; }
  /// What the learner draws from.
  const ReplayWindow& samples() const { return saved_ != nullptr ? *saved_ : window_; }
  const std::optional<Model>& teacher() const { return teacher_; }
  /// A plan so short that its games came in one round still owes the learning from them.
  bool finished() const {
    return plan().finished(totals()) &&
           (totals().steps > plan().warm_from || samples().size() == 0);
  }

  Model model() const { return model_of(state_.learner.weights, totals()); }
  /// The model as it was a round earlier.
  Model earlier_model() const;

  /// Ends a round, in which the learner took `steps`. The run has then lasted `seconds`.
  void advance(Delivery delivery, int steps, LearnerState learned, double seconds);
  /// Begins to save if that is due, unless the disk is still busy. Throws if any writing failed.
  void save_in_time();
  /// Has the thread that saves do some other writing.
  void write(std::function<void()> job) { writer_.post(std::move(job)); }
  /// Returns once everything is on the disk.
  void save();

 private:
  void open(const GameInfo& game, std::optional<Budget> budget);
  void keep_teacher(const GameInfo& game);
  void go_back_to_sound_weights();
  void begin_saving();
  void store(RunState state, const ReplayWindow& window);
  Model model_of(const Tensors& weights, const Totals& trained = {}) const;
  EvaluatorSource network_of(const Tensors& weights) const;
  SoundnessTest soundness_test(const ReplayWindow& window) const;

  Settings settings_;
  Placement placement_;
  Warn warn_;
  const ReplayWindow* saved_;
  Model blank_;  // the model's description, without weights
  std::optional<Model> teacher_;
  RunFolder folder_;
  Descriptor lock_;
  RunState state_;
  ReplayWindow window_;
  double round_seconds_ = 0;
  double saved_at_ = 0;
  size_t unwritten_bytes_ = 0;
  // Once the run is open, these are the writer's.
  ResumeStore store_;
  Publisher publisher_;
  Tensors sound_weights_;    // as last saved
  int64_t sound_round_ = 0;  // the end of the window then
  Background writer_;        // last, so that it is waited for first
};

}  // namespace kingmaker

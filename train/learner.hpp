#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "nn/batch.hpp"
#include "nn/experts.hpp"
#include "nn/model.hpp"
#include "nn/networks.hpp"
#include "train/settings.hpp"

namespace kingmaker {

/// Mean cross-entropies, in nats.
struct Losses {
  double value = 0;
  double policy = 0;
};

/// All that a learner remembers.
struct LearnerState {
  Tensors weights;
  Tensors first_moments{};  ///< Empty before the first step.
  Tensors second_moments{};
  Tensors bases{};  ///< Those of SOAP, in which the moments are, and their covariances.
};

/// Trains the LibTorch network with SOAP or AdamW. Each of its experts learns on its own.
class Learner {
 public:
  /// Fills a batch with `rows` samples for one slice of a step. Called concurrently.
  using Feed = std::function<void(int slice, int rows, Batch& batch)>;

  /// Calls a job with each index below a count, on any threads, and returns when all are done.
  using Share = std::function<void(int count, const std::function<void(int)>& job)>;

  /// `model` gives the shape and `state` the numbers. Each step is cut into `slices`; the result
  /// does not depend on which thread does which.
  Learner(const Model& model, const LearnerState& state, const LearnerSettings& settings,
          int slices, const Placement& placement = {});

  const Phases& phases() const { return phases_; }

  /// Gives the positions with at least so many pieces, of the expert that has them, to a copy of
  /// it.
  void divide_at(int pieces);

  /// Takes the step after `steps_taken`, for one expert. On a GPU it returns once the work is
  /// queued.
  void step(const Feed& feed, int64_t steps_taken, double rate, const Share& share = in_turn,
            int expert = 0) {
    optimisers_[expert]->step(feed, steps_taken, rate, share);
  }

  /// The sums over the steps since it was last asked. Throws if they or the weights are not finite,
  /// and the state is then worthless.
  Losses take_losses();
  LearnerState state() const;

  /// The part that needs LibTorch, in train/torch/.
  class Optimiser {
   public:
    virtual ~Optimiser() = default;
    virtual void step(const Feed& feed, int64_t steps_taken, double rate, const Share& share) = 0;
    virtual Losses take_losses() = 0;
    virtual LearnerState state() const = 0;
  };

 private:
  static void in_turn(int count, const std::function<void(int)>& job) {
    for (int index = 0; index < count; ++index) job(index);
  }

  std::function<Optimiser*(const LearnerState&)> new_optimiser_;
  Phases phases_;
  std::vector<std::unique_ptr<Optimiser>> optimisers_;
};

/// Loads LibTorch now, off any clock. Throws if it is not installed.
void require_learner();

}  // namespace kingmaker

#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "nn/batch.hpp"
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
};

/// Trains the LibTorch network with AdamW.
class Learner {
 public:
  /// Fills a batch with `rows` samples for one slice of a step. Called concurrently.
  using Feed = std::function<void(int slice, int rows, Batch& batch)>;

  /// `model` gives the shape and `state` the numbers. Each step is cut into `slices`, which the
  /// threads of the current TBB arena share; the result does not depend on which does which.
  Learner(const Model& model, const LearnerState& state, const LearnerSettings& settings,
          int slices, const Placement& placement = {});
  ~Learner();

  /// Takes the step after `steps_taken`. Throws, with the weights untouched, if the loss or its
  /// gradient is not finite.
  Losses step(const Feed& feed, int64_t steps_taken, double rate);

  LearnerState state() const;

  /// The part that needs LibTorch, in train/torch/.
  class Optimiser {
   public:
    virtual ~Optimiser() = default;
    virtual Losses step(const Feed& feed, int64_t steps_taken, double rate) = 0;
    virtual LearnerState state() const = 0;
  };

 private:
  std::unique_ptr<Optimiser> optimiser_;
};

/// Loads LibTorch now, off any clock. Throws if it is not installed.
void require_learner();

}  // namespace kingmaker

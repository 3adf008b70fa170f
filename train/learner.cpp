#include "train/learner.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <cmath>

#include "nn/torch/network.hpp"

namespace kingmaker {
namespace {

/// The moments of weights that see no gradient decay into denormal numbers, which are very slow.
class FlushDenormals {
 public:
  FlushDenormals() { at::globalContext().setFlushDenormal(true); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
  ~FlushDenormals() { at::globalContext().setFlushDenormal(false); }
};

torch::Tensor cross_entropy(const torch::Tensor& logits, const std::vector<float>& targets) {
  // LibTorch's softmax vectorises badly along short rows, so turn them into columns.
  const torch::Tensor logs = logits.t().log_softmax(0);
  return -(logs * view_of(targets, logits.sizes()).t()).sum();
}

}  // namespace

/// AdamW is spelled out because torch::optim wants one `.grad` for each parameter, where each slice
/// has its own, and stores its state in a form that differs between LibTorch's releases.
class Learner::Optimiser {
 public:
  Optimiser(const Model& model, const LearnerState& state, const LearnerSettings& settings,
            int slices)
      : network_(model), settings_(settings), slices_(slices) {
    network_.weights().copy_(network_.flatten(state.weights));
    const auto restored = [&](const Tensors& saved) {
      return saved.empty() ? torch::zeros_like(network_.weights()) : network_.flatten(saved);
    };
    first_moments_ = restored(state.first_moments);
    second_moments_ = restored(state.second_moments);
  }

  Losses step(const Feed& feed, int64_t steps_taken, double rate) {
    // Isolated, so that this thread does not take up a game of self-play while it waits.
    tbb::this_task_arena::isolate([&] {
      tbb::parallel_for(0, static_cast<int>(slices_.size()),
                        [&](int index) { with_plain_errors([&] { differentiate(feed, index); }); });
    });
    Losses losses;
    torch::Tensor gradient;
    for (const Slice& slice : slices_) {
      gradient = gradient.defined() ? gradient.add_(slice.gradient) : slice.gradient;
      losses.value += slice.losses.value;
      losses.policy += slice.losses.policy;
    }
    if (!std::isfinite(losses.value + losses.policy + gradient.dot(gradient).item<double>())) {
      throw Error("the loss is not finite at step {}; resume with a lower learner.rate",
                  steps_taken + 1);
    }
    descend(gradient, static_cast<double>(steps_taken + 1), rate);
    return losses;
  }

  LearnerState state() const {
    return {network_.split(network_.weights()), network_.split(first_moments_),
            network_.split(second_moments_)};
  }

 private:
  struct Slice {
    Batch batch;
    torch::Tensor gradient;
    Losses losses;
  };

  void differentiate(const Feed& feed, int index) {
    const FlushDenormals flush;
    Slice& slice = slices_[index];
    feed(index, (settings_.batch + index) / static_cast<int>(slices_.size()), slice.batch);
    const auto loss = [&](const Network::Output& output) {
      const torch::Tensor value = cross_entropy(output.value_logits, slice.batch.value_targets);
      const torch::Tensor policy = cross_entropy(output.move_logits, slice.batch.policy_targets);
      slice.losses = {value.item<double>() / settings_.batch,
                      policy.item<double>() / settings_.batch};
      return value.add(policy, settings_.policy_weight) / settings_.batch;
    };
    slice.gradient = settings_.kernels == "sparse" ? network_.sparse_gradient(slice.batch, loss)
                                                   : network_.dense_gradient(slice.batch, loss);
  }

  void descend(const torch::Tensor& gradient, double step, double rate) {
    constexpr double kFirstDecay = 0.9;
    constexpr double kSecondDecay = 0.999;
    constexpr double kEpsilon = 1e-8;
    const FlushDenormals flush;
    const double first_bias = 1 - std::pow(kFirstDecay, step);
    const double second_bias = std::sqrt(1 - std::pow(kSecondDecay, step));
    first_moments_.mul_(kFirstDecay).add_(gradient, 1 - kFirstDecay);
    second_moments_.mul_(kSecondDecay).addcmul_(gradient, gradient, 1 - kSecondDecay);
    network_.weights()
        .mul_(1 - rate * settings_.weight_decay)
        .addcdiv_(first_moments_, second_moments_.sqrt().add_(kEpsilon * second_bias),
                  -rate * second_bias / first_bias);
  }

  Network network_;
  LearnerSettings settings_;
  std::vector<Slice> slices_;
  torch::Tensor first_moments_;
  torch::Tensor second_moments_;
};

Learner::Learner(const Model& model, const LearnerState& state, const LearnerSettings& settings,
                 int slices)
    : optimiser_(with_plain_errors(
          [&] { return std::make_unique<Optimiser>(model, state, settings, slices); })) {}

Learner::~Learner() = default;

Losses Learner::step(const Feed& feed, int64_t steps_taken, double rate) {
  return with_plain_errors([&] { return optimiser_->step(feed, steps_taken, rate); });
}

LearnerState Learner::state() const {
  return with_plain_errors([&] { return optimiser_->state(); });
}

}  // namespace kingmaker

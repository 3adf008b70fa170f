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

/// LibTorch's softmax vectorises badly along short rows, so this turns them into columns.
torch::Tensor log_chances(const torch::Tensor& logits) { return logits.t().log_softmax(0); }

torch::Tensor cross_entropy(const torch::Tensor& logs, const torch::Tensor& targets) {
  return -(logs * targets.t()).sum();
}

/// Summed over the seats, each of which has its wins and an equal share of the draws.
torch::Tensor score_error(const torch::Tensor& logs, const torch::Tensor& targets) {
  const torch::Tensor wins = (logs.exp() - targets.t()).slice(0, 0, -1);
  return (wins - wins.mean(0)).square().sum();
}

/// AdamW is spelled out because torch::optim wants one `.grad` for each parameter, where each slice
/// has its own, and stores its state in a form that differs between LibTorch's releases.
class AdamW final : public Learner::Optimiser {
  using Feed = Learner::Feed;

 public:
  AdamW(const Model& model, const LearnerState& state, const LearnerSettings& settings, int slices,
        const Placement& placement)
      : network_(model, placement),
        settings_(settings),
        sparse_(settings.kernels == "sparse" && !model.architecture.residual() &&
                placement.on_cpu() && !placement.mixed),
        slices_(slices) {
    network_.weights().copy_(network_.flatten(state.weights));
    const auto restored = [&](const Tensors& saved) {
      return saved.empty() ? torch::zeros_like(network_.weights()) : network_.flatten(saved);
    };
    first_moments_ = restored(state.first_moments);
    second_moments_ = restored(state.second_moments);
  }

  Losses step(const Feed& feed, int64_t steps_taken, double rate) override {
    return with_plain_errors([&] { return take_step(feed, steps_taken, rate); });
  }

  LearnerState state() const override {
    return with_plain_errors([&] {
      return LearnerState{network_.split(network_.weights()), network_.split(first_moments_),
                          network_.split(second_moments_)};
    });
  }

 private:
  Losses take_step(const Feed& feed, int64_t steps_taken, double rate) {
    share_out([&](int index) { differentiate(feed, index); });
    share_out([&](int index) { sum_gradients(index); });
    Losses losses;
    double gradient_square = 0;
    for (const Slice& slice : slices_) {
      losses.value += slice.losses.value;
      losses.policy += slice.losses.policy;
      gradient_square += slice.gradient_square;
    }
    if (!std::isfinite(losses.value + losses.policy + gradient_square)) {
      throw Error("the loss is not finite at step {}; resume with a lower learner.rate",
                  steps_taken + 1);
    }
    share_out([&](int index) { descend(index, static_cast<double>(steps_taken + 1), rate); });
    return losses;
  }

  struct Slice {
    Batch batch;
    torch::Tensor gradient;
    Losses losses;
    double gradient_square = 0;  // of this slice's part of the summed gradient
  };

  /// Isolated, so that this thread does not take up a game of self-play while it waits.
  void share_out(const std::function<void(int)>& work) {
    tbb::this_task_arena::isolate([&] {
      tbb::parallel_for(
          0, static_cast<int>(slices_.size()),
          [&](int index) {
            const FlushDenormals flush;
            with_plain_errors([&] { work(index); });
          },
          affinity_);
    });
  }

  /// A slice differentiates some of the samples, and then sums and updates some of the weights.
  int64_t part_length() const {
    constexpr int64_t kAlignment = 64;
    return (network_.weights().numel() / std::ssize(slices_) / kAlignment + 1) * kAlignment;
  }
  torch::Tensor part_of(const torch::Tensor& flat, int index) const {
    return flat.slice(0, index * part_length(), (index + 1) * part_length());
  }

  /// The sum ends up in the first slice's gradient.
  void sum_gradients(int index) {
    const torch::Tensor sum = part_of(slices_[0].gradient, index);
    for (size_t other = 1; other < slices_.size(); ++other)
      sum.add_(part_of(slices_[other].gradient, index));
    slices_[index].gradient_square = sum.dot(sum).item<double>();
  }

  void differentiate(const Feed& feed, int index) {
    Slice& slice = slices_[index];
    feed(index, (settings_.batch + index) / static_cast<int>(slices_.size()), slice.batch);
    const auto loss = [&](const Network::Output& output) {
      const torch::Tensor logs = log_chances(output.value_logits);
      const torch::Tensor targets =
          network_.placed(slice.batch.value_targets, output.value_logits.sizes());
      torch::Tensor value = cross_entropy(logs, targets);
      const torch::Tensor policy =
          cross_entropy(log_chances(output.move_logits),
                        network_.placed(slice.batch.policy_targets, output.move_logits.sizes()));
      slice.losses = {value.item<double>() / settings_.batch,
                      policy.item<double>() / settings_.batch};
      if (settings_.score_weight > 0)
        value = value.add(score_error(logs, targets), settings_.score_weight);
      return value.add(policy, settings_.policy_weight) / settings_.batch;
    };
    slice.gradient = sparse_ ? network_.sparse_gradient(slice.batch, loss)
                             : network_.dense_gradient(slice.batch, loss);
  }

  void descend(int index, double step, double rate) {
    constexpr double kFirstDecay = 0.9;
    constexpr double kSecondDecay = 0.999;
    constexpr double kEpsilon = 1e-8;
    const torch::Tensor gradient = part_of(slices_[0].gradient, index);
    const torch::Tensor first = part_of(first_moments_, index);
    const torch::Tensor second = part_of(second_moments_, index);
    const double first_bias = 1 - std::pow(kFirstDecay, step);
    const double second_bias = std::sqrt(1 - std::pow(kSecondDecay, step));
    first.mul_(kFirstDecay).add_(gradient, 1 - kFirstDecay);
    second.mul_(kSecondDecay).addcmul_(gradient, gradient, 1 - kSecondDecay);
    const torch::Tensor spread = second.sqrt().add_(kEpsilon * second_bias);
    // An entry that is seldom met would be thrown far by each sample that has it.
    spread.slice(0, std::max<int64_t>(network_.start_of_patterns() - index * part_length(), 0))
        .div_(settings_.pattern_rate);
    part_of(network_.weights(), index)
        .mul_(1 - rate * settings_.weight_decay)
        .addcdiv_(first, spread, -rate * second_bias / first_bias);
  }

  Network network_;
  LearnerSettings settings_;
  bool sparse_;
  std::vector<Slice> slices_;
  tbb::affinity_partitioner affinity_;  // keeps a slice on the core that has it in cache
  torch::Tensor first_moments_;
  torch::Tensor second_moments_;
};

}  // namespace

extern "C" Learner::Optimiser* kingmaker_new_optimiser(const Model& model,
                                                       const LearnerState& state,
                                                       const LearnerSettings& settings, int slices,
                                                       const Placement& placement) {
  return with_plain_errors([&] { return new AdamW(model, state, settings, slices, placement); });
}

}  // namespace kingmaker

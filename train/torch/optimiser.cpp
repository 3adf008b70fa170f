#include "train/learner.hpp"

#include <cmath>

#include "nn/torch/network.hpp"
#include "train/torch/descent.hpp"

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

/// The cross-entropy of some logits, and its gradient. A sample is a column here, since LibTorch
/// vectorises badly along short rows.
struct CrossEntropy {
  CrossEntropy(const torch::Tensor& logits, const torch::Tensor& targets) {
    const torch::Tensor logs = logits.t().log_softmax(0);
    const torch::Tensor wanted = targets.t().contiguous();
    likelihood = at::dot(logs.view(-1), wanted.view(-1));
    chances = logs.exp();
    slopes = chances - wanted;
  }

  torch::Tensor likelihood;  // its logarithm, which is minus the cross-entropy
  torch::Tensor chances;
  torch::Tensor slopes;
};

/// A seat's score has its wins and an equal share of the draws. This takes errors in the chances to
/// the gradient of the sum of the scores' squared errors.
torch::Tensor score_error_matrix(int seats) {
  return at::constant_pad_nd(2 * (torch::eye(seats) - 1.0 / seats), {0, 1, 0, 1});
}

class TorchOptimiser final : public Learner::Optimiser {
  using Feed = Learner::Feed;

 public:
  TorchOptimiser(const Model& model, const LearnerState& state, const LearnerSettings& settings,
                 int slices, const Placement& placement)
      : network_(model, placement),
        settings_(settings),
        sparse_(settings.kernels == "sparse" && !model.architecture.residual() &&
                placement.on_cpu() && !placement.mixed) {
    network_.weights().copy_(network_.flatten(state.weights));
    const auto restored = [&](const Tensors& saved) {
      return saved.empty() ? torch::zeros_like(network_.weights()) : network_.flatten(saved);
    };
    first_moments_ = restored(state.first_moments);
    second_moments_ = restored(state.second_moments);
    score_matrix_ = (settings.score_weight * score_error_matrix(model.encoding.seats))
                        .to(first_moments_.device());
    constexpr int64_t kAlignment = 64;
    const int64_t size = network_.weights().numel();
    const torch::Tensor gradients =
        torch::zeros({slices, (size / kAlignment + 1) * kAlignment}, first_moments_.options())
            .slice(1, 0, size);
    likelihoods_ = torch::zeros({slices, 2}, first_moments_.options());
    for (int index = 0; index < slices; ++index)
      slices_.push_back({{}, gradients[index], likelihoods_[index][0], likelihoods_[index][1]});
    descent_.emplace(
        model, Descent::Numbers{gradients, network_.weights(), first_moments_, second_moments_},
        settings, state.bases);
  }

  void step(const Feed& feed, int64_t steps_taken, double rate,
            const Learner::Share& share) override {
    const auto for_each = [&](int count, const std::function<void(int)>& work) {
      share(count, [&](int index) {
        const FlushDenormals flush;
        with_plain_errors([&] { work(index); });
      });
    };
    steps_ = steps_taken + 1;
    for_each(static_cast<int>(slices_.size()), [&](int index) { differentiate(feed, index); });
    descent_->step(steps_, rate, for_each);
  }

  Losses take_losses() override {
    return with_plain_errors([&] {
      // A gradient that is not finite leaves its mark on the second moments.
      const torch::Tensor mark = (network_.weights().sum() + second_moments_.sum()) * 0;
      const torch::Tensor sums = (mark - likelihoods_.sum(0)).cpu() / settings_.batch;
      likelihoods_.zero_();
      const Losses losses{sums[0].item<double>(), sums[1].item<double>()};
      if (std::isfinite(losses.value + losses.policy)) return losses;
      throw Error("the loss is not finite by step {}; resume with a lower learner.rate", steps_);
    });
  }

  LearnerState state() const override {
    return with_plain_errors([&] {
      return LearnerState{network_.split(network_.weights()), network_.split(first_moments_),
                          network_.split(second_moments_), descent_->bases()};
    });
  }

 private:
  /// Its tensors are views, which are made once because each costs microseconds.
  struct Slice {
    Batch batch;
    torch::Tensor gradient;  // of all the weights, on its own samples
    torch::Tensor value_likelihood;
    torch::Tensor policy_likelihood;
  };

  void differentiate(const Feed& feed, int index) {
    Slice& slice = slices_[index];
    feed(index, (settings_.batch + index) / static_cast<int>(slices_.size()), slice.batch);
    const auto loss = [&](const Network::Output& output, const Network::Targets& wanted) {
      const CrossEntropy value(output.value_logits, wanted.value);
      const CrossEntropy policy(output.move_logits, wanted.policy);
      slice.value_likelihood.add_(value.likelihood);
      slice.policy_likelihood.add_(policy.likelihood);
      if (settings_.score_weight > 0) {
        const torch::Tensor pull = score_matrix_.mm(value.slopes).mul_(value.chances);
        value.slopes.add_(pull).addcmul_(value.chances, pull.sum(0), -1);
      }
      return Network::Output{value.slopes.t(), policy.slopes.mul_(settings_.policy_weight).t()};
    };
    sparse_ ? network_.sparse_gradient(slice.batch, loss, slice.gradient)
            : network_.dense_gradient(slice.batch, loss, slice.gradient);
  }

  Network network_;
  LearnerSettings settings_;
  bool sparse_;
  std::vector<Slice> slices_;
  std::optional<Descent> descent_;
  int64_t steps_ = 0;  // with the one in progress
  torch::Tensor first_moments_;
  torch::Tensor second_moments_;
  torch::Tensor score_matrix_;
  torch::Tensor likelihoods_;  // [slices, 2], summed on the device since take_losses()
};

}  // namespace

extern "C" Learner::Optimiser* kingmaker_new_optimiser(const Model& model,
                                                       const LearnerState& state,
                                                       const LearnerSettings& settings, int slices,
                                                       const Placement& placement) {
  return with_plain_errors(
      [&] { return new TorchOptimiser(model, state, settings, slices, placement); });
}

}  // namespace kingmaker

#include "nn/native.hpp"

#include <hwy/targets.h>

#include <algorithm>

#include "engine/error.hpp"
#include "engine/search/fast_math.hpp"
#include "nn/kernels.hpp"

namespace kingmaker {
namespace {

int rounded_up(int size, int step) { return (size + step - 1) / step * step; }

AlignedArray<float> padded(const FloatTensor& tensor, int rows, int columns) {
  auto array = hwy::AllocateAligned<float>(static_cast<size_t>(rows) * columns);
  std::fill_n(array.get(), rows * columns, 0.0F);
  const size_t length = tensor.shape.back();
  for (size_t row = 0; row * length < tensor.values.size(); ++row) {
    std::copy_n(&tensor.values[row * length], length, &array[row * columns]);
  }
  return array;
}

PackedWeights pack(const Model& model) {
  const int width = rounded_up(model.architecture.width, PackedWeights::kWidthStep);
  const int hidden = rounded_up(model.architecture.hidden, PackedWeights::kHiddenStep);
  const Encoding& encoding = model.encoding;
  const auto take = [&](const char* name, int rows, int columns) {
    return padded(model.tensors.at(name), rows, columns);
  };
  return {encoding,
          width,
          hidden,
          take("input.weight", encoding.features, width),
          take("input.bias", 1, width),
          take("hidden.weight", width, hidden),
          take("hidden.bias", 1, hidden),
          take("residual.weight", hidden, hidden),
          take("residual.bias", 1, hidden),
          take("value.weight", encoding.outcomes(), hidden),
          take("value.bias", 1, encoding.outcomes()),
          take("policy.weight", encoding.policy_outputs, width),
          take("policy.bias", 1, encoding.policy_outputs)};
}

class NativeEvaluator final : public Evaluator {
 public:
  NativeEvaluator(std::shared_ptr<const PackedWeights> weights, ForwardKernel kernel)
      : weights_(std::move(weights)), kernel_(kernel) {}

  void evaluate(std::span<Query> batch) override {
    const int seats = weights_->encoding.seats;
    for (Query& query : batch) {
      std::array<float, kMaxSeats + 1> outcomes{};
      kernel_(*weights_, query, outcomes.data());
      softmax({outcomes.data(), static_cast<size_t>(seats + 1)});
      query.value = {.draw = outcomes[seats]};
      std::copy_n(outcomes.begin(), seats, query.value.win.begin());
    }
  }

 private:
  std::shared_ptr<const PackedWeights> weights_;
  ForwardKernel kernel_;
};

ForwardKernel kernel_named(std::string_view name) {
  for (const int64_t target : kernel_targets()) {
    if (name.empty() || name == hwy::TargetName(target)) return forward_kernel(target);
  }
  throw Error("this machine has no vector target '{}'", name);
}

}  // namespace

std::vector<std::string> vector_targets() {
  std::vector<std::string> names;
  for (const int64_t target : kernel_targets()) names.emplace_back(hwy::TargetName(target));
  return names;
}

EvaluatorSource native_network(const Model& model, std::string_view target) {
  return [weights = std::make_shared<const PackedWeights>(pack(model)),
          kernel = kernel_named(target)] {
    return std::make_unique<NativeEvaluator>(weights, kernel);
  };
}

}  // namespace kingmaker

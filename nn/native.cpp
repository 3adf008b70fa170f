#include "nn/native.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>

#include "engine/search/fast_math.hpp"
#include "io/error.hpp"
#include "nn/experts.hpp"
#include "nn/kernels.hpp"
#include "nn/patterns.hpp"

namespace kingmaker {
namespace {

int rounded_up(int size, int step) { return (size + step - 1) / step * step; }

template <class T>
AlignedArray<T> zeros(size_t rows, size_t columns) {
  auto array = hwy::AllocateAligned<T>(rows * columns);
  std::fill_n(array.get(), rows * columns, T{});
  return array;
}

/// Rounds by adding and removing a number whose last bit is worth 1, which unlike std::lround
/// compiles to vector code. A new network is packed for every round of self-play.
template <class T>
T rounded(float number) {
  constexpr float kShift = 0x1.8p23F;
  constexpr auto kMost = static_cast<float>(std::numeric_limits<T>::max());
  return static_cast<T>((std::clamp(number, -kMost, kMost) + kShift) - kShift);
}

/// Copies rows of `length` numbers into `rows` rows of `columns`.
template <class T>
AlignedArray<T> padded(const std::vector<float>& values, size_t length, size_t rows,
                       size_t columns) {
  auto array = zeros<T>(rows, columns);
  for (size_t row = 0; row * length < values.size(); ++row) {
    std::transform(&values[row * length], &values[row * length] + length, &array[row * columns],
                   [](float value) {
                     if constexpr (std::is_integral_v<T>)
                       return rounded<T>(value * PackedWeights::kSumUnit);
                     return static_cast<T>(value);
                   });
  }
  return array;
}

float largest_of(const float* weights, size_t count, size_t stride) {
  float largest = 1e-12F;
  for (size_t input = 0; input < count; ++input)
    largest = std::max(largest, std::abs(weights[input * stride]));
  return largest;
}

/// Stores one output's weights as bytes on a scale of their own, and returns that scale.
template <class Place>
float quantise(const float* weights, size_t count, size_t stride, Place place) {
  const float largest = largest_of(weights, count, stride);
  for (size_t input = 0; input < count; ++input)
    place(input) = rounded<int8_t>(weights[input * stride] * (127 / largest));
  return largest / 127 / PackedWeights::kActivationUnit;
}

/// The most features that can be active, whichever they are, with every sum within 16 bits. Sums on
/// the way may wrap, since they wrap back. Negative if even a bias is too large.
int safe_feature_count(const Model& model) {
  constexpr float kRoom = INT16_MAX / static_cast<float>(PackedWeights::kSumUnit);
  constexpr float kRounding = 0.5F / PackedWeights::kSumUnit;
  const std::vector<float>& weights = model.values("input.weight");
  const std::vector<float>& biases = model.values("input.bias");
  const size_t units = biases.size();
  int safe = model.encoding.features;
  for (const float sign : {1.0F, -1.0F}) {
    std::vector<float> worst(units);
    for (size_t row = 0; row < weights.size(); row += units) {
      for (size_t unit = 0; unit < units; ++unit)
        worst[unit] += std::max(sign * weights[row + unit] + kRounding, 0.0F);
    }
    for (size_t unit = 0; unit < units; ++unit) {
      float sum = std::abs(biases[unit]) + kRounding;
      if (sum + worst[unit] < kRoom) continue;
      std::vector<float> column;
      for (size_t at = unit; at < weights.size(); at += units)
        column.push_back(sign * weights[at] + kRounding);
      std::ranges::sort(column, std::greater());
      int count = -1;
      while (sum < kRoom && ++count < safe) sum += column[count];
      safe = std::min(safe, count);
    }
  }
  return safe;
}

PackedWeights pack(const Model& model) {
  if (model.architecture.residual()) throw UsageError("a residual network runs only on LibTorch");
  PackedWeights net{model.encoding, rounded_up(model.architecture.width, PackedWeights::kWidthStep),
                    rounded_up(model.architecture.hidden, PackedWeights::kHiddenStep)};
  const size_t width = model.architecture.width;
  const size_t hidden = model.architecture.hidden;
  const size_t outcomes = model.encoding.outcomes();
  const size_t outputs = model.encoding.policy_outputs;
  net.input_weight = padded<int16_t>(model.values("input.weight"), width,
                                     size_t{2} * model.encoding.features, net.width);
  net.input_bias = padded<int16_t>(model.values("input.bias"), width, 2, net.width);
  net.safe_features = safe_feature_count(model);
  if (net.safe_features < model.encoding.features) {
    std::vector<float> rows = model.values("input.weight");
    rows.insert(rows.end(), model.values("input.bias").begin(), model.values("input.bias").end());
    net.exact_input = padded<float>(rows, width, rows.size() / width, net.width);
  }
  net.hidden_bias = padded<float>(model.values("hidden.bias"), hidden, 1, net.hidden);
  net.residual_weight =
      padded<float>(model.values("residual.weight"), hidden, net.hidden, net.hidden);
  net.residual_bias = padded<float>(model.values("residual.bias"), hidden, 1, net.hidden);
  net.value_weight = padded<float>(model.values("value.weight"), hidden, outcomes, net.hidden);
  net.value_bias = padded<float>(model.values("value.bias"), outcomes, 1, outcomes);
  net.policy_bias = padded<float>(model.values("policy.bias"), outputs, 1, outputs);

  net.hidden_weight = zeros<int8_t>(net.width, net.hidden);
  net.hidden_scale = zeros<float>(1, net.hidden);
  for (size_t unit = 0; unit < hidden; ++unit) {
    net.hidden_scale[unit] =
        quantise(&model.values("hidden.weight")[unit], width, hidden, [&](size_t input) -> int8_t& {
          return net.hidden_weight[(input / 4 * net.hidden + unit) * 4 + input % 4];
        });
  }
  net.policy_weight = zeros<int8_t>(outputs, net.width);
  net.policy_scale = zeros<float>(1, outputs);
  for (size_t output = 0; output < outputs; ++output) {
    net.policy_scale[output] = quantise(
        &model.values("policy.weight")[output * width], width, 1,
        [&](size_t input) -> int8_t& { return net.policy_weight[output * net.width + input]; });
  }
  return net;
}

/// A model's patterns, with their table in 16 bits so that more of it stays in the cache.
struct PackedPatterns : Patterns {
  explicit PackedPatterns(const Model& model)
      : Patterns(model.encoding, model.architecture.pattern_rows),
        table(model.values(kTensor).size()) {
    std::ranges::transform(model.values(kTensor), table.begin(), [](float weight) {
      return rounded<int16_t>(weight * PackedWeights::kPatternUnit);
    });
  }

  /// Brings the entries of the windows from one position to the next, and sums them.
  std::array<float, kSeats> sums(const FeatureSet& before, const FeatureSet& now, int words,
                                 std::vector<int32_t>& found) const {
    for (int word = 0; word < words; ++word) {
      for (const int index : SetBits(now.words[word] & ~before.words[word]))
        add(64 * word + index, 1, found);
      for (const int index : SetBits(before.words[word] & ~now.words[word]))
        add(64 * word + index, -1, found);
    }
    std::array<int, kSeats> total{};
    for (const int32_t entry : found) {
      for (int seat = 0; seat < kSeats; ++seat)
        total[seat] += table[kSeats * within_table(entry) + seat];
    }
    return {static_cast<float>(total[0]) / PackedWeights::kPatternUnit,
            static_cast<float>(total[1]) / PackedWeights::kPatternUnit};
  }

  std::vector<int16_t> table;
};

class NativeEvaluator final : public Evaluator {
 public:
  NativeEvaluator(std::shared_ptr<const PackedWeights> weights,
                  std::shared_ptr<const PackedPatterns> patterns, ForwardKernel kernel)
      : weights_(std::move(weights)), patterns_(std::move(patterns)), kernel_(kernel) {
    if (patterns_) windows_.fill({{}, patterns_->firsts});
    for (Accumulator& accumulator : accumulators_) {
      accumulator.sums = zeros<int16_t>(2, weights_->width);
      std::copy_n(weights_->input_bias.get(), 2 * weights_->width, accumulator.sums.get());
    }
  }

  void evaluate(std::span<Query> batch) override {
    const int seats = weights_->encoding.seats;
    for (Query& query : batch) {
      std::array<float, kMaxSeats + 1> outcomes{};
      forward(query, outcomes.data());
      softmax({outcomes.data(), static_cast<size_t>(seats + 1)});
      query.value.draw = std::exchange(outcomes[seats], 0);
      std::copy_n(outcomes.begin(), kMaxSeats, query.value.win.begin());
    }
  }

  float evaluate_odds(Query& query) override {
    if (weights_->encoding.seats > 2) return Evaluator::evaluate_odds(query);
    std::array<float, 3> outcomes{};
    forward(query, outcomes.data());
    softmax(outcomes);
    query.value = {.win = {outcomes[0], outcomes[1]}, .draw = outcomes[2]};
    const float half_draw = outcomes[2] / 2;
    return fast_log((outcomes[0] + half_draw) / (outcomes[1] + half_draw));
  }

 private:
  struct Windows {
    FeatureSet features;
    std::vector<int32_t> entries;
  };

  void forward(Query& query, float* outcomes) {
    if (!patterns_) return kernel_(*weights_, accumulators_[query.mover], query, outcomes);
    Windows& last = windows_[query.mover];
    const std::array added = patterns_->sums(last.features, query.features,
                                             weights_->encoding.feature_words(), last.entries);
    last.features = query.features;
    kernel_(*weights_, accumulators_[query.mover], query, outcomes);
    for (int seat = 0; seat < Patterns::kSeats; ++seat) outcomes[seat] += added[seat];
  }

  std::shared_ptr<const PackedWeights> weights_;
  std::shared_ptr<const PackedPatterns> patterns_;  // null if it has none
  ForwardKernel kernel_;
  // One for each seat: positions with the same mover are seen from the same side, and so are alike.
  std::array<Accumulator, kMaxSeats> accumulators_;
  std::array<Windows, kMaxSeats> windows_;
};

ForwardKernel kernel_named(std::string_view name) {
  for (const int64_t target : kernel_targets()) {
    if (name.empty() || name == kernel_target_name(target)) return forward_kernel(target);
  }
  throw Error("this machine has no vector target '{}'", name);
}

Tensors rounded_weights(Model model) {
  const size_t width = model.architecture.width;
  const size_t hidden = model.architecture.hidden;
  // Not clamped to 16 bits, since a weight beyond those is summed as a float.
  for (float& weight : model.tensors.at("input.weight").values)
    weight = std::nearbyint(weight * PackedWeights::kSumUnit) / PackedWeights::kSumUnit;
  if (model.architecture.patterned()) {
    for (float& weight : model.tensors.at(Patterns::kTensor).values)
      weight = static_cast<float>(rounded<int16_t>(weight * PackedWeights::kPatternUnit)) /
               PackedWeights::kPatternUnit;
  }
  std::vector<int8_t> bytes(width);
  for (size_t unit = 0; unit < hidden; ++unit) {
    float* weights = &model.tensors.at("hidden.weight").values[unit];
    const float largest = largest_of(weights, width, hidden);
    quantise(weights, width, hidden, [&](size_t input) -> int8_t& { return bytes[input]; });
    for (size_t input = 0; input < width; ++input)
      weights[input * hidden] = largest * (static_cast<float>(bytes[input]) / 127);
  }
  return std::move(model.tensors);
}

EvaluatorSource plain_network(ForwardKernel kernel, const Model& model) {
  return [weights = std::make_shared<const PackedWeights>(pack(model)),
          patterns = model.architecture.patterned() ? std::make_shared<const PackedPatterns>(model)
                                                    : nullptr,
          kernel] { return std::make_unique<NativeEvaluator>(weights, patterns, kernel); };
}

}  // namespace

std::vector<std::string> vector_targets() {
  std::vector<std::string> names;
  for (const int64_t target : kernel_targets()) names.emplace_back(kernel_target_name(target));
  return names;
}

Model rounded_as_played(Model model) {
  if (model.architecture.residual()) return model;
  const Phases phases(model.tensors);
  for (int expert = 0; expert < phases.experts(); ++expert)
    phases.add_part(model.tensors, expert, rounded_weights(expert_of(model, expert)));
  return model;
}

EvaluatorSource native_network(const Model& model, std::string_view target) {
  return mixture_of(model, std::bind_front(plain_network, kernel_named(target)));
}

}  // namespace kingmaker

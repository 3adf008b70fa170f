// Highway compiles this file once for each instruction set.
#include "nn/kernels.hpp"

#include <mutex>

#include "nn/architecture.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/kernels.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kingmaker::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
constexpr Floats kFloats;
constexpr int kLanes = static_cast<int>(hn::MaxLanes(kFloats));

float dot(const float* left, const float* right, int size) {
  auto sum = hn::Zero(kFloats);
  for (int at = 0; at < size; at += kLanes) {
    sum = hn::MulAdd(hn::Load(kFloats, left + at), hn::Load(kFloats, right + at), sum);
  }
  return hn::GetLane(hn::SumOfLanes(kFloats, sum));
}

/// out = relu(bias + the sum over `rows` of scale(row) x weight[row]), `Tile` vectors at a time.
template <int Tile, class Scale>
void layer(const float* weight, const float* bias, int size, std::span<const uint16_t> rows,
           Scale scale, float* out) {
  for (int base = 0; base < size; base += Tile * kLanes) {
    hn::Vec<Floats> sums[Tile];
    for (int part = 0; part < Tile; ++part)
      sums[part] = hn::Load(kFloats, bias + base + part * kLanes);
    for (const int row : rows) {
      const auto factor = hn::Set(kFloats, scale(row));
      for (int part = 0; part < Tile; ++part) {
        sums[part] = hn::MulAdd(
            factor, hn::Load(kFloats, weight + row * size + base + part * kLanes), sums[part]);
      }
    }
    for (int part = 0; part < Tile; ++part) {
      hn::Store(hn::Max(sums[part], hn::Zero(kFloats)), kFloats, out + base + part * kLanes);
    }
  }
}

std::span<const uint16_t> nonzero(const float* values, int size, uint16_t* rows) {
  size_t count = 0;
  for (int at = 0; at < size; ++at) {
    rows[count] = static_cast<uint16_t>(at);
    count += values[at] > 0 ? 1 : 0;
  }
  return {rows, count};
}

void forward(const PackedWeights& net, Query& query, float* outcomes) {
  HWY_ALIGN float first[Architecture::kMaxWidth];
  HWY_ALIGN float second[Architecture::kMaxHidden];
  HWY_ALIGN float third[Architecture::kMaxHidden];
  uint16_t rows[Architecture::kMaxWidth];
  size_t active = 0;
  for (int word = 0; word < net.encoding.feature_words(); ++word) {
    for (const int index : SetBits(query.features.words[word])) rows[active++] = word * 64 + index;
  }
  layer<8>(
      net.input_weight.get(), net.input_bias.get(), net.width, {rows, active},
      [](int) { return 1.0F; }, first);
  layer<32 / kLanes>(
      net.hidden_weight.get(), net.hidden_bias.get(), net.hidden, nonzero(first, net.width, rows),
      [&](int row) { return first[row]; }, second);
  layer<32 / kLanes>(
      net.residual_weight.get(), net.residual_bias.get(), net.hidden,
      nonzero(second, net.hidden, rows), [&](int row) { return second[row]; }, third);
  for (int at = 0; at < net.hidden; ++at) third[at] += second[at];
  for (int outcome = 0; outcome < net.encoding.outcomes(); ++outcome) {
    outcomes[outcome] =
        net.value_bias[outcome] + dot(third, &net.value_weight[outcome * net.hidden], net.hidden);
  }
  const auto output = [&](int index) {
    return net.policy_bias[index] + dot(first, &net.policy_weight[index * net.width], net.width);
  };
  for (int move = 0; move < query.moves.size(); ++move) {
    query.logits[move] = output(query.moves[move].first);
    if (net.encoding.policy_factors == 2) query.logits[move] += output(query.moves[move].second);
  }
}

ForwardKernel this_kernel() { return forward; }

}  // namespace kingmaker::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kingmaker {

HWY_EXPORT(this_kernel);

std::vector<int64_t> kernel_targets() {
  static const std::vector<int64_t> targets = hwy::SupportedAndGeneratedTargets();
  return targets;
}

ForwardKernel forward_kernel(int64_t target) {
  // Highway dispatches through one global choice, so make it, read the kernel, and undo it.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  hwy::GetChosenTarget().Update(target);
  const ForwardKernel kernel = HWY_DYNAMIC_DISPATCH(this_kernel)();
  hwy::GetChosenTarget().DeInit();
  return kernel;
}

}  // namespace kingmaker
#endif

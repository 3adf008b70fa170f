// Highway compiles this file once for each instruction set.
#include "nn/torch/sparse.hpp"

#include <algorithm>
#include <utility>

#include "engine/fixed_list.hpp"
#include "nn/architecture.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/torch/sparse.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kingmaker::sparse::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
constexpr Floats kFloats;
constexpr size_t kLanes = hn::MaxLanes(kFloats);
constexpr size_t kTile = 8;
static_assert(size_t{2} * Architecture::kWidthStep % (kTile * kLanes) == 0);

using Offsets = FixedList<size_t, kMaxFeatures>;

HWY_INLINE hn::Vec<Floats> load(const float* from) { return hn::LoadU(kFloats, from); }
HWY_INLINE void store(hn::Vec<Floats> vector, float* to) { hn::StoreU(vector, kFloats, to); }

/// Where the rows of a position's active features begin.
HWY_INLINE void find_rows(const SparsePass& pass, size_t row, Offsets& offsets) {
  const size_t words = pass.encoding.feature_words();
  offsets.clear();
  for (size_t word = 0; word < words; ++word) {
    for (const int index : SetBits(pass.batch.features[row * words + word])) {
      offsets.push_back((word * 64 + index) * 2 * pass.width);
    }
  }
}

void forward(const SparsePass& pass, const SparseOutputs& outputs) {
  const size_t width = pass.width;
  const size_t room = pass.batch.moves_per_row;
  const int factors = pass.encoding.policy_factors;
  Offsets offsets;
  for (size_t row = 0; row < static_cast<size_t>(pass.batch.rows); ++row) {
    find_rows(pass, row, offsets);
    float* clipped = pass.clipped + row * 2 * width;
    for (size_t base = 0; base < 2 * width; base += kTile * kLanes) {
      hn::Vec<Floats> sums[kTile];
      for (size_t part = 0; part < kTile; ++part)
        sums[part] = load(pass.weights.input_bias + base + part * kLanes);
      for (const size_t offset : offsets) {
        const float* weights = pass.weights.input_weight + offset + base;
        for (size_t part = 0; part < kTile; ++part)
          sums[part] = hn::Add(sums[part], load(weights + part * kLanes));
      }
      for (size_t part = 0; part < kTile; ++part) {
        store(hn::Min(hn::Max(sums[part], hn::Zero(kFloats)), hn::Set(kFloats, 1)),
              clipped + base + part * kLanes);
      }
    }
    float* first = outputs.first + row * width;
    for (size_t at = 0; at < width; at += kLanes)
      store(hn::Mul(load(clipped + at), load(clipped + width + at)), first + at);

    float* logits = outputs.move_logits + row * room;
    std::fill_n(logits, room, kPaddingLogit);
    const int32_t* index = &pass.batch.moves[row * room * factors];
    for (int move = 0; move < pass.batch.move_counts[row]; ++move) {
      auto even = hn::Zero(kFloats);
      auto odd = hn::Zero(kFloats);
      float bias = 0;
      for (int factor = 0; factor < factors; ++factor, ++index) {
        const float* weights = pass.weights.policy_weight + *index * width;
        bias += pass.weights.policy_bias[*index];
        for (size_t at = 0; at < width; at += 2 * kLanes) {
          even = hn::MulAdd(load(first + at), load(weights + at), even);
          odd = hn::MulAdd(load(first + at + kLanes), load(weights + at + kLanes), odd);
        }
      }
      logits[move] = bias + hn::GetLane(hn::SumOfLanes(kFloats, hn::Add(even, odd)));
    }
  }
}

/// Sums a row's gradients by policy output, since many moves can share one.
HWY_INLINE void gather_slopes(const SparsePass& pass, size_t row, const float* logit_gradients,
                              std::vector<float>& slopes, FixedList<int, 2 * kMaxMoves>& touched) {
  const int factors = pass.encoding.policy_factors;
  const size_t start = row * pass.batch.moves_per_row;
  touched.clear();
  for (int entry = 0; entry < pass.batch.move_counts[row] * factors; ++entry) {
    const int output = pass.batch.moves[start * factors + entry];
    if (slopes[output] == 0) touched.push_back(output);
    slopes[output] += logit_gradients[start + (factors == 2 ? entry / 2 : entry)];
  }
}

void backward(const SparsePass& pass, const SparseOutputs& incoming,
              const SparseLayers& gradients) {
  const size_t width = pass.width;
  HWY_ALIGN float first[Architecture::kMaxWidth];
  HWY_ALIGN float sum_slopes[2 * Architecture::kMaxWidth];
  std::vector<float> output_slopes(pass.encoding.policy_outputs);
  FixedList<int, 2 * kMaxMoves> touched;
  Offsets offsets;
  for (size_t row = 0; row < static_cast<size_t>(pass.batch.rows); ++row) {
    const float* clipped = pass.clipped + row * 2 * width;
    for (size_t at = 0; at < width; at += kLanes) {
      store(hn::Mul(load(clipped + at), load(clipped + width + at)), first + at);
      store(load(incoming.first + row * width + at), sum_slopes + at);
    }
    gather_slopes(pass, row, incoming.move_logits, output_slopes, touched);
    for (const int output : touched) {
      gradients.policy_bias[output] += output_slopes[output];
      const auto slope = hn::Set(kFloats, std::exchange(output_slopes[output], 0));
      const float* weights = pass.weights.policy_weight + output * width;
      float* gradient = gradients.policy_weight + output * width;
      for (size_t at = 0; at < width; at += kLanes) {
        store(hn::MulAdd(slope, load(weights + at), load(sum_slopes + at)), sum_slopes + at);
        store(hn::MulAdd(slope, load(first + at), load(gradient + at)), gradient + at);
      }
    }
    const auto unless_clipped = [](hn::Vec<Floats> value, hn::Vec<Floats> slope) HWY_ATTR {
      return hn::IfThenElseZero(
          hn::And(hn::Gt(value, hn::Zero(kFloats)), hn::Lt(value, hn::Set(kFloats, 1))), slope);
    };
    for (size_t at = 0; at < width; at += kLanes) {
      const auto slope = load(sum_slopes + at);
      const auto left = load(clipped + at);
      const auto right = load(clipped + width + at);
      store(unless_clipped(left, hn::Mul(slope, right)), sum_slopes + at);
      store(unless_clipped(right, hn::Mul(slope, left)), sum_slopes + width + at);
    }
    find_rows(pass, row, offsets);
    for (size_t base = 0; base < 2 * width; base += kTile * kLanes) {
      hn::Vec<Floats> slopes[kTile];
      for (size_t part = 0; part < kTile; ++part)
        slopes[part] = load(sum_slopes + base + part * kLanes);
      const auto add_to = [&](float* gradient) HWY_ATTR {
        for (size_t part = 0; part < kTile; ++part)
          store(hn::Add(load(gradient + part * kLanes), slopes[part]), gradient + part * kLanes);
      };
      add_to(gradients.input_bias + base);
      for (const size_t offset : offsets) add_to(gradients.input_weight + offset + base);
    }
  }
}

}  // namespace kingmaker::sparse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kingmaker::sparse {

HWY_EXPORT(forward);
HWY_EXPORT(backward);

void dispatch_forward(const SparsePass& pass, const SparseOutputs& outputs) {
  HWY_DYNAMIC_DISPATCH(forward)(pass, outputs);
}

void dispatch_backward(const SparsePass& pass, const SparseOutputs& incoming,
                       const SparseLayers& gradients) {
  HWY_DYNAMIC_DISPATCH(backward)(pass, incoming, gradients);
}

}  // namespace kingmaker::sparse

void kingmaker::SparsePass::forward(const SparseOutputs& outputs) const {
  sparse::dispatch_forward(*this, outputs);
}

void kingmaker::SparsePass::backward(const SparseOutputs& output_gradients,
                                     const SparseLayers& gradients) const {
  sparse::dispatch_backward(*this, output_gradients, gradients);
}
#endif

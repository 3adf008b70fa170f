// Highway compiles this file once for each instruction set.
#include "nn/torch/sparse.hpp"

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <span>

#include "nn/architecture.hpp"

// Arrays of vectors stay in registers only if their loops are unrolled.
#define KINGMAKER_UNROLL _Pragma("GCC unroll 8")

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nn/torch/sparse.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kingmaker::sparse::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;
constexpr Floats kFloats;
constexpr size_t kLanes = hn::MaxLanes(kFloats);
/// A tile is so many vectors of units, each of which has two sums.
constexpr size_t kParts = 4;
constexpr size_t kUnits = kParts * kLanes;
static_assert(Architecture::kWidthStep % kUnits == 0);
/// The rows that go through a tile together: one bit each of a word.
constexpr size_t kChunk = 64;

HWY_INLINE Vector load(const float* from) { return hn::LoadU(kFloats, from); }
HWY_INLINE void store(Vector vector, float* to) { hn::StoreU(vector, kFloats, to); }

HWY_INLINE auto zeros(size_t count) {
  auto numbers = hwy::AllocateAligned<float>(std::max<size_t>(count, 1));
  std::fill_n(numbers.get(), count, 0.0F);
  return numbers;
}

HWY_INLINE std::span<const uint32_t> list(const Lists& lists, size_t row) {
  return {lists.items.data() + lists.starts[row], lists.items.data() + lists.starts[row + 1]};
}

/// Numbers with any distance between rows and between columns.
struct Matrix {
  float* first;
  size_t row_step;
  size_t column_step = 1;

  float& at(size_t row, size_t column) const {
    return first[row * row_step + column * column_step];
  }
  Matrix from(size_t row, size_t column) const { return {&at(row, column), row_step, column_step}; }
  Matrix transposed() const { return {first, column_step, row_step}; }
};

/// Both have adjacent columns.
HWY_INLINE void copy_tile(Matrix from, Matrix to, size_t rows) {
  for (size_t row = 0; row < rows; ++row) {
    KINGMAKER_UNROLL
    for (size_t at = 0; at < kUnits; at += kLanes)
      store(load(&from.at(row, 0) + at), &to.at(row, 0) + at);
  }
}

HWY_INLINE void copy(Matrix from, Matrix to, size_t rows, size_t columns) {
  for (size_t row = 0; row < rows; ++row) {
    for (size_t column = 0; column < columns; ++column) to.at(row, column) = from.at(row, column);
  }
}

template <size_t kRows, size_t kVectors>
HWY_INLINE void add_block_product(Matrix left, Matrix right, Matrix sum, size_t depth) {
  Vector sums[kRows * kVectors];
  const auto place = [&](size_t index) {
    return &sum.at(index / kVectors, 0) + index % kVectors * kLanes;
  };
  KINGMAKER_UNROLL
  for (size_t index = 0; index < kRows * kVectors; ++index) sums[index] = load(place(index));
  for (size_t step = 0; step < depth; ++step) {
    KINGMAKER_UNROLL
    for (size_t index = 0; index < kRows * kVectors; ++index) {
      sums[index] = hn::MulAdd(hn::Set(kFloats, left.at(index / kVectors, step)),
                               load(&right.at(step, 0) + index % kVectors * kLanes), sums[index]);
    }
  }
  KINGMAKER_UNROLL
  for (size_t index = 0; index < kRows * kVectors; ++index) store(sums[index], place(index));
}

/// Adds left x right to `sum`. The last two have adjacent columns, a multiple of two vectors.
HWY_NOINLINE void add_product(Matrix left, Matrix right, Matrix sum, size_t rows, size_t depth,
                              size_t columns) {
  constexpr size_t kRows = 4;
  for (size_t column = 0; column < columns; column += 2 * kLanes) {
    size_t row = 0;
    for (; row + kRows <= rows; row += kRows)
      add_block_product<kRows, 2>(left.from(row, 0), right.from(0, column), sum.from(row, column),
                                  depth);
    for (; row < rows; ++row)
      add_block_product<1, 2>(left.from(row, 0), right.from(0, column), sum.from(row, column),
                              depth);
  }
}

/// Writes a row's clipped sums and their products. The bias is the last row of `weights`.
HWY_INLINE void first_layer(const float* weights, size_t bias_row,
                            std::span<const uint32_t> features, float* clipped, float* first) {
  Vector sums[2 * kParts];
  KINGMAKER_UNROLL
  for (size_t part = 0; part < 2 * kParts; ++part)
    sums[part] = load(weights + bias_row * 2 * kUnits + part * kLanes);
  for (const size_t feature : features) {
    const float* row = weights + feature * 2 * kUnits;
    KINGMAKER_UNROLL
    for (size_t part = 0; part < 2 * kParts; ++part)
      sums[part] = hn::Add(sums[part], load(row + part * kLanes));
  }
  KINGMAKER_UNROLL
  for (size_t part = 0; part < 2 * kParts; ++part) {
    sums[part] = hn::Min(hn::Max(sums[part], hn::Zero(kFloats)), hn::Set(kFloats, 1));
    store(sums[part], clipped + part * kLanes);
  }
  KINGMAKER_UNROLL
  for (size_t part = 0; part < kParts; ++part)
    store(hn::Mul(sums[part], sums[kParts + part]), first + part * kLanes);
}

/// Adds a tile's part of some policy outputs to a vector for each.
HWY_INLINE void add_policy(const float* weights, std::span<const uint32_t> outputs,
                           const float* first, float* sums) {
  Vector units[kParts];
  KINGMAKER_UNROLL
  for (size_t part = 0; part < kParts; ++part) units[part] = load(first + part * kLanes);
  for (const size_t output : outputs) {
    Vector sum = load(sums);
    KINGMAKER_UNROLL
    for (size_t part = 0; part < kParts; ++part)
      sum = hn::MulAdd(units[part], load(weights + output * kUnits + part * kLanes), sum);
    store(sum, sums);
    sums += kLanes;
  }
}

HWY_INLINE void write_logits(const SparsePass& pass, const float* sums, float* logits) {
  std::vector<float> values(pass.outputs.items.size());
  for (size_t at = 0; at < values.size(); ++at) {
    values[at] = pass.weights.policy_bias[pass.outputs.items[at]] +
                 hn::GetLane(hn::SumOfLanes(kFloats, load(sums + at * kLanes)));
  }
  std::fill_n(logits, pass.batch.move_counts.size() * pass.batch.moves_per_row, kPaddingLogit);
  const uint32_t* use = pass.uses.data();
  for (const int moves : pass.batch.move_counts) {
    for (int move = 0; move < moves; ++move) {
      logits[move] = values[*use++];
      if (pass.encoding.policy_factors == 2) logits[move] += values[*use++];
    }
    logits += pass.batch.moves_per_row;
  }
}

void forward(const SparsePass& pass, const SparseOutputs& results) {
  const size_t rows = pass.batch.rows;
  const size_t features = pass.encoding.features;
  const size_t outputs = pass.encoding.policy_outputs;
  const size_t padded = (pass.hidden + 2 * kLanes - 1) / (2 * kLanes) * (2 * kLanes);
  // A tile's weights are copied side by side: at their own distances they would evict each other.
  const auto input = zeros((features + 1) * 2 * kUnits);
  const auto policy = zeros(outputs * kUnits);
  const auto hidden = zeros(kUnits * padded);
  const auto first = zeros(rows * kUnits);
  const auto hidden_sums = zeros(rows * padded);
  const auto policy_sums = zeros(pass.outputs.items.size() * kLanes);
  float* clipped = pass.clipped;
  for (size_t unit = 0; unit < pass.width; unit += kUnits) {
    for (const size_t half : {0, 1}) {
      const Matrix own{&input[half * kUnits], 2 * kUnits};
      const size_t column = half * pass.width + unit;
      copy_tile({pass.weights.input_weight + column, 2 * pass.width}, own, features);
      copy_tile({pass.weights.input_bias + column, 0}, own.from(features, 0), 1);
    }
    copy_tile({pass.weights.policy_weight + unit, pass.width}, {policy.get(), kUnits}, outputs);
    copy({pass.weights.hidden_weight + unit * pass.hidden, pass.hidden}, {hidden.get(), padded},
         kUnits, pass.hidden);
    for (size_t row = 0; row < rows; ++row, clipped += 2 * kUnits)
      first_layer(input.get(), features, list(pass.features, row), clipped, &first[row * kUnits]);
    for (size_t row = 0; row < rows; row += kChunk) {
      add_product({&first[row * kUnits], kUnits}, {hidden.get(), padded},
                  {&hidden_sums[row * padded], padded}, std::min(kChunk, rows - row), kUnits,
                  padded);
    }
    for (size_t row = 0; row < rows; ++row) {
      add_policy(policy.get(), list(pass.outputs, row), &first[row * kUnits],
                 &policy_sums[pass.outputs.starts[row] * kLanes]);
    }
  }
  copy({hidden_sums.get(), padded}, {results.hidden_sums, pass.hidden}, rows, pass.hidden);
  write_logits(pass, policy_sums.get(), results.move_logits);
}

/// The gradient of each of the pass's `outputs`.
HWY_INLINE std::vector<float> output_slopes(const SparsePass& pass, const float* logit_slopes) {
  std::vector<float> slopes(pass.outputs.items.size());
  const uint32_t* use = pass.uses.data();
  for (const int moves : pass.batch.move_counts) {
    for (int move = 0; move < moves; ++move) {
      slopes[*use++] += logit_slopes[move];
      if (pass.encoding.policy_factors == 2) slopes[*use++] += logit_slopes[move];
    }
    logit_slopes += pass.batch.moves_per_row;
  }
  return slopes;
}

/// For one row of a tile: writes its products again, and the policy's part of their gradient.
HWY_INLINE void policy_backward(const float* weights, std::span<const uint32_t> outputs,
                                const float* slopes, const float* clipped, float* first,
                                float* first_slopes, float* gradient) {
  Vector units[kParts];
  Vector sums[kParts];
  KINGMAKER_UNROLL
  for (size_t part = 0; part < kParts; ++part) {
    units[part] = hn::Mul(load(clipped + part * kLanes), load(clipped + kUnits + part * kLanes));
    store(units[part], first + part * kLanes);
    sums[part] = hn::Zero(kFloats);
  }
  for (const size_t output : outputs) {
    const Vector slope = hn::Set(kFloats, *slopes++);
    KINGMAKER_UNROLL
    for (size_t part = 0; part < kParts; ++part) {
      const size_t at = output * kUnits + part * kLanes;
      sums[part] = hn::MulAdd(slope, load(weights + at), sums[part]);
      store(hn::MulAdd(slope, units[part], load(gradient + at)), gradient + at);
    }
  }
  KINGMAKER_UNROLL
  for (size_t part = 0; part < kParts; ++part) store(sums[part], first_slopes + part * kLanes);
}

/// Turns the gradient of a row's products into that of its sums.
HWY_INLINE void unclip(const float* clipped, const float* first_slopes, float* sum_slopes) {
  const auto unless_clipped = [](Vector value, Vector slope) HWY_ATTR {
    return hn::IfThenElseZero(
        hn::And(hn::Gt(value, hn::Zero(kFloats)), hn::Lt(value, hn::Set(kFloats, 1))), slope);
  };
  KINGMAKER_UNROLL
  for (size_t at = 0; at < kUnits; at += kLanes) {
    const Vector slope = load(first_slopes + at);
    const Vector left = load(clipped + at);
    const Vector right = load(clipped + kUnits + at);
    store(unless_clipped(left, hn::Mul(slope, right)), sum_slopes + at);
    store(unless_clipped(right, hn::Mul(slope, left)), sum_slopes + kUnits + at);
  }
}

/// Adds some rows of a chunk's slopes to a tile of one feature's gradient.
HWY_INLINE void add_rows(const float* slopes, uint64_t rows, float* gradient) {
  Vector sums[2 * kParts];
  KINGMAKER_UNROLL
  for (Vector& sum : sums) sum = hn::Zero(kFloats);
  for (const size_t row : SetBits(rows)) {
    KINGMAKER_UNROLL
    for (size_t part = 0; part < 2 * kParts; ++part)
      sums[part] = hn::Add(sums[part], load(slopes + row * 2 * kUnits + part * kLanes));
  }
  KINGMAKER_UNROLL
  for (size_t part = 0; part < 2 * kParts; ++part)
    store(hn::Add(load(gradient + part * kLanes), sums[part]), gradient + part * kLanes);
}

void backward(const SparsePass& pass, const SparseOutputs& incoming,
              const SparseLayers& gradients) {
  const size_t rows = pass.batch.rows;
  const size_t features = pass.encoding.features;
  const size_t outputs = pass.encoding.policy_outputs;
  const std::vector<float> slopes = output_slopes(pass, incoming.move_logits);
  std::fill_n(gradients.policy_bias, outputs, 0.0F);
  for (size_t at = 0; at < slopes.size(); ++at)
    gradients.policy_bias[pass.outputs.items[at]] += slopes[at];
  std::vector<uint64_t> rows_with((rows + kChunk - 1) / kChunk * features);
  for (size_t row = 0; row < rows; ++row) {
    for (const size_t feature : list(pass.features, row))
      rows_with[row / kChunk * features + feature] |= uint64_t{1} << row % kChunk;
  }

  const auto policy = zeros(outputs * kUnits);
  const auto hidden = zeros(pass.hidden * kUnits);  // transposed, as is its gradient
  HWY_ALIGN float first[kChunk * kUnits];
  HWY_ALIGN float first_slopes[kChunk * kUnits];
  HWY_ALIGN float sum_slopes[kChunk * 2 * kUnits];
  const float* clipped = pass.clipped;
  for (size_t unit = 0; unit < pass.width; unit += kUnits) {
    const auto hidden_of = [&](const SparseLayers& layers) {
      return Matrix{layers.hidden_weight + unit * pass.hidden, pass.hidden}.transposed();
    };
    copy_tile({pass.weights.policy_weight + unit, pass.width}, {policy.get(), kUnits}, outputs);
    copy(hidden_of(pass.weights), {hidden.get(), kUnits}, pass.hidden, kUnits);
    const auto input_gradient = zeros((features + 1) * 2 * kUnits);  // the bias is its last row
    const auto policy_gradient = zeros(outputs * kUnits);
    const auto hidden_gradient = zeros(pass.hidden * kUnits);
    for (size_t start = 0; start < rows; start += kChunk) {
      const size_t count = std::min(kChunk, rows - start);
      for (size_t row = 0; row < count; ++row) {
        policy_backward(policy.get(), list(pass.outputs, start + row),
                        slopes.data() + pass.outputs.starts[start + row],
                        clipped + row * 2 * kUnits, first + row * kUnits,
                        first_slopes + row * kUnits, policy_gradient.get());
      }
      const Matrix hidden_slopes{incoming.hidden_sums + start * pass.hidden, pass.hidden};
      add_product(hidden_slopes, {hidden.get(), kUnits}, {first_slopes, kUnits}, count, pass.hidden,
                  kUnits);
      add_product(hidden_slopes.transposed(), {first, kUnits}, {hidden_gradient.get(), kUnits},
                  pass.hidden, count, kUnits);
      for (size_t row = 0; row < count; ++row, clipped += 2 * kUnits)
        unclip(clipped, first_slopes + row * kUnits, sum_slopes + row * 2 * kUnits);
      add_rows(sum_slopes, ~uint64_t{0} >> (kChunk - count),
               &input_gradient[features * 2 * kUnits]);
      for (size_t feature = 0; feature < features; ++feature) {
        if (const uint64_t active = rows_with[start / kChunk * features + feature])
          add_rows(sum_slopes, active, &input_gradient[feature * 2 * kUnits]);
      }
    }
    for (const size_t half : {0, 1}) {
      const Matrix own{&input_gradient[half * kUnits], 2 * kUnits};
      const size_t column = half * pass.width + unit;
      copy_tile(own, {gradients.input_weight + column, 2 * pass.width}, features);
      copy_tile(own.from(features, 0), {gradients.input_bias + column, 0}, 1);
    }
    copy_tile({policy_gradient.get(), kUnits}, {gradients.policy_weight + unit, pass.width},
              outputs);
    copy({hidden_gradient.get(), kUnits}, hidden_of(gradients), pass.hidden, kUnits);
  }
}

}  // namespace kingmaker::sparse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kingmaker::sparse {

HWY_EXPORT(forward);
HWY_EXPORT(backward);

void dispatch_forward(const SparsePass& pass, const SparseOutputs& results) {
  HWY_DYNAMIC_DISPATCH(forward)(pass, results);
}

void dispatch_backward(const SparsePass& pass, const SparseOutputs& incoming,
                       const SparseLayers& gradients) {
  HWY_DYNAMIC_DISPATCH(backward)(pass, incoming, gradients);
}

}  // namespace kingmaker::sparse

namespace kingmaker {

SparsePass::SparsePass(const Encoding& encoding, size_t width, size_t hidden, const Batch& batch,
                       const SparseLayers& weights, float* clipped)
    : encoding(encoding),
      width(width),
      hidden(hidden),
      batch(batch),
      weights(weights),
      clipped(clipped) {
  const size_t words = encoding.feature_words();
  const size_t factors = encoding.policy_factors;
  std::vector<int64_t> places(encoding.policy_outputs, -1);
  for (size_t row = 0; row < batch.move_counts.size(); ++row) {
    for (size_t word = 0; word < words; ++word) {
      for (const int index : SetBits(batch.features[row * words + word]))
        features.items.push_back(word * 64 + index);
    }
    features.starts.push_back(features.items.size());
    for (const int32_t output : std::span(&batch.moves[row * batch.moves_per_row * factors],
                                          batch.move_counts[row] * factors)) {
      if (places[output] < outputs.starts.back()) {
        places[output] = std::ssize(outputs.items);
        outputs.items.push_back(output);
      }
      uses.push_back(places[output]);
    }
    outputs.starts.push_back(outputs.items.size());
  }
}

void SparsePass::forward(const SparseOutputs& results) const {
  sparse::dispatch_forward(*this, results);
}

void SparsePass::backward(const SparseOutputs& result_gradients,
                          const SparseLayers& gradients) const {
  sparse::dispatch_backward(*this, result_gradients, gradients);
}

}  // namespace kingmaker
#endif

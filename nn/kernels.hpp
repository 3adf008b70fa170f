// What native.cpp and the vector kernels share.
#pragma once

#include <hwy/aligned_allocator.h>

#include <cstdint>
#include <span>

#include "engine/evaluator.hpp"

namespace kingmaker {

template <class T>
using AlignedArray = hwy::AlignedFreeUniquePtr<T[]>;

/// A model's weights with each row padded by zeros, so that the kernels have no remainders.
struct PackedWeights {
  static constexpr int kWidthStep = 128;
  static constexpr int kHiddenStep = 32;

  Encoding encoding;
  int width;
  int hidden;
  AlignedArray<float> input_weight, input_bias;
  AlignedArray<float> hidden_weight, hidden_bias;
  AlignedArray<float> residual_weight, residual_bias;
  AlignedArray<float> value_weight, value_bias;
  AlignedArray<float> policy_weight, policy_bias;
};

/// Writes the logits of the query's moves, and those of the outcomes to `outcomes`.
using ForwardKernel = void (*)(const PackedWeights& weights, Query& query, float* outcomes);

/// The kernel for a Highway target that this machine supports.
ForwardKernel forward_kernel(int64_t target);
/// The Highway targets that have a kernel and that this machine supports, best first.
std::vector<int64_t> kernel_targets();

}  // namespace kingmaker

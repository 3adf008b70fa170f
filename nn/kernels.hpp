// What native.cpp and the inference kernels share.
#pragma once

#include <hwy/aligned_allocator.h>

#include <cstdint>
#include <string>
#include <vector>

#include "engine/evaluator.hpp"

namespace kingmaker {

template <class T>
using AlignedArray = hwy::AlignedFreeUniquePtr<T[]>;  // NOLINT(modernize-avoid-c-arrays)

/// A model's weights as integers where that is faster, with each row padded by zeros so that the
/// kernels have no remainders. Integer sums are exact, so updating them in any order gives the same
/// answer as starting afresh.
struct PackedWeights {
  static constexpr int kWidthStep = 128;
  static constexpr int kHiddenStep = 32;
  /// What 1.0 is in the first layer's sums. The product of two, over 2048, then just fits 7 bits,
  /// which the byte multiplications of AVX2 need if they are not to saturate.
  static constexpr int kSumUnit = 510;
  static constexpr float kPatternUnit = 128;
  static constexpr float kActivationUnit = kSumUnit * kSumUnit / 2048.0F;

  Encoding encoding;
  int width = 0;
  int hidden = 0;
  AlignedArray<int16_t> input_weight{};  ///< [features, 2 x width]
  AlignedArray<int16_t> input_bias{};
  AlignedArray<int8_t> hidden_weight{};  ///< [width / 4, hidden, 4]
  AlignedArray<float> hidden_scale{}, hidden_bias{};
  AlignedArray<float> residual_weight{}, residual_bias{};
  AlignedArray<float> value_weight{}, value_bias{};
  AlignedArray<int8_t> policy_weight{};  ///< [outputs, width]
  AlignedArray<float> policy_scale{}, policy_bias{};

  /// With up to this many features active, no sum of the first layer can leave 16 bits. A position
  /// with more is summed from the weights as they are: the rows of the features, then the bias.
  int safe_features = kMaxFeatures;
  AlignedArray<float> exact_input{};
};

/// The first layer's sums for the last position that an evaluator saw. In a search the next one
/// differs by a few features.
struct Accumulator {
  FeatureSet features;
  AlignedArray<int16_t> sums;
};

/// Brings the accumulator to the query's position, and writes the logits of the query's moves, and
/// those of the outcomes to `outcomes`.
using ForwardKernel = void (*)(const PackedWeights& weights, Accumulator& accumulator, Query& query,
                               float* outcomes);

/// The kernel for a Highway target that this machine supports.
ForwardKernel forward_kernel(int64_t target);
/// The Highway targets that have a kernel and that this machine supports, best first.
std::vector<int64_t> kernel_targets();
std::string kernel_target_name(int64_t target);

/// Highway has no target for NEON with the dot-product instructions, which Linux reports among its
/// hardware capabilities. A target's negative stands for it.
constexpr bool has_arm_dot_product(uint64_t hardware_capabilities) {
  return (hardware_capabilities & bit(20)) != 0;
}

}  // namespace kingmaker

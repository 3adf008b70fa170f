// The two wide layers of the network for training on a CPU. A position has few active features
// and few legal moves, so touching only their rows is several times cheaper than a matrix product.
#pragma once

#include "nn/batch.hpp"

namespace kingmaker {

/// The weights of the two layers, or their gradients.
struct SparseLayers {
  float* input_weight;
  float* input_bias;
  float* policy_weight;
  float* policy_bias;
};

/// What passes between those layers and the rest of the network, or its gradients.
struct SparseOutputs {
  float* first;        ///< [rows, width]
  float* move_logits;  ///< [rows, moves_per_row]
};

/// The logit of the places in a row beyond its last move.
constexpr float kPaddingLogit = -1e4F;

struct SparsePass {
  const Encoding& encoding;
  size_t width;  ///< A multiple of Architecture::kWidthStep.
  const Batch& batch;
  SparseLayers weights;
  float* clipped;  ///< [rows, 2 x width], which forward() writes and backward() reads.

  void forward(const SparseOutputs& outputs) const;
  /// Adds to `gradients`.
  void backward(const SparseOutputs& output_gradients, const SparseLayers& gradients) const;
};

}  // namespace kingmaker

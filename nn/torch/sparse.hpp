// The layers of an mlp that are as wide as its first, for training on a CPU. A position has few
// active features and few legal moves, so touching only their rows is several times cheaper than a
// matrix product, and a tile of units at a time stays in the processor's cache.
#pragma once

#include <cstdint>
#include <vector>

#include "nn/batch.hpp"

namespace kingmaker {

/// The weights of those layers, or their gradients.
struct SparseLayers {
  float* input_weight;
  float* input_bias;
  float* policy_weight;
  float* policy_bias;
  float* hidden_weight;
};

/// What passes between those layers and the rest of the network, or its gradients.
struct SparseOutputs {
  float* hidden_sums;  ///< [rows, hidden], without the bias
  float* move_logits;  ///< [rows, moves_per_row]
};

/// The logit of the places in a row beyond its last move.
constexpr float kPaddingLogit = -1e4F;

/// Lists of numbers, laid end to end.
struct Lists {
  std::vector<uint32_t> items;
  std::vector<uint32_t> starts{0};
};

/// One batch on its way through the layers and back.
struct SparsePass {
  /// `width` is a multiple of Architecture::kWidthStep. `clipped` has room for rows x 2 x width.
  SparsePass(const Encoding& encoding, size_t width, size_t hidden, const Batch& batch,
             const SparseLayers& weights, float* clipped);

  void forward(const SparseOutputs& results) const;
  /// Overwrites `gradients`.
  void backward(const SparseOutputs& result_gradients, const SparseLayers& gradients) const;

  const Encoding& encoding;
  size_t width;
  size_t hidden;
  const Batch& batch;
  SparseLayers weights;
  float* clipped;  ///< Tile by tile. forward() writes it and backward() reads it.

  Lists features;  ///< The active ones of each row.
  Lists outputs;   ///< The policy outputs that each row needs, once each.
  /// For each factor of each move in turn, the place of its output in `outputs.items`.
  std::vector<uint32_t> uses;
};

}  // namespace kingmaker

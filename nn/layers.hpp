// The networks' arithmetic, written once over a set of operations: LibTorch's, which compute, and
// ONNX's, which add nodes to a graph. architecture.cpp has the shapes of the weights. Only the
// hand-vectorised kernels and the sparse gradient spell an mlp out again.
#pragma once

#include <utility>

#include "nn/architecture.hpp"

namespace kingmaker {

/// How a weight matrix is stored.
enum class Layout : uint8_t { kInputsFirst, kOutputsFirst };

/// Each returns the logits of the outcomes and the policy's outputs.
template <class Operations, class Tensor>
std::pair<Tensor, Tensor> mlp_layers(Operations& op, const Tensor& features, bool patterned) {
  // A product of two clipped sums detects a pair of patterns at once, which one sum cannot.
  const Tensor first =
      op.product_of_halves(op.clipped(op.linear("input", features, Layout::kInputsFirst)));
  const Tensor second = op.relu(op.linear("hidden", first, Layout::kInputsFirst));
  const Tensor third = op.sum(second, op.relu(op.linear("residual", second, Layout::kInputsFirst)));
  const Tensor value = op.linear("value", third, Layout::kOutputsFirst);
  return {patterned ? op.sum(value, op.pattern_sums(features)) : value,
          op.linear("policy", first, Layout::kOutputsFirst)};
}

template <class Operations, class Tensor>
std::pair<Tensor, Tensor> resnet_layers(Operations& op, const Tensor& features, int blocks) {
  constexpr Layout kLayout = Layout::kOutputsFirst;
  Tensor trunk = op.relu(op.convolved("stem", op.planes(features)));
  for (int block = 0; block < blocks; ++block) {
    // Global pooling tells each cell how the whole board stands, which convolutions would take many
    // layers to pass on.
    const Tensor pooled =
        op.on_every_cell(op.linear(block_layer(block, "pool"), op.mean(trunk), kLayout));
    const Tensor inner = op.relu_of_sum(op.convolved(block_layer(block, "first"), trunk), pooled);
    trunk = op.relu_of_sum(op.convolved(block_layer(block, "second"), inner), trunk);
  }
  const Tensor narrow = op.pointwise("narrow", trunk);
  const Tensor hidden = op.relu(op.linear("hidden", op.joined(narrow, op.mean(trunk)), kLayout));
  return {op.linear("value", hidden, kLayout), op.policy_cells(op.pointwise("policy", trunk))};
}

}  // namespace kingmaker

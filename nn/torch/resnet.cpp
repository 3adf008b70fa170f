#include "nn/torch/resnet.hpp"

#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/tensor.h>

namespace kingmaker {

// The channels come last in memory, where convolutions are fastest on processors and GPUs alike.
ResNet::ResNet(const Model& model, at::Device device)
    : planes_(model.encoding),
      blocks_(model.architecture.blocks),
      sources_(at::tensor(planes_.sources, at::kLong)
                   .view({planes_.inputs, -1})
                   .t()
                   .flatten()
                   .to(device)),
      policy_(at::tensor(planes_.policy, at::kLong).to(device)),
      constants_(at::arange(2, at::dtype(at::kFloat).device(device))) {}

Heads ResNet::forward(const at::Tensor& features, const Weights& weights) const {
  const int64_t rows = features.size(0);
  const auto convolved = [&](const std::string& name, const at::Tensor& input) {
    return at::conv2d(input, weights(name + ".weight"), weights(name + ".bias"), 1, 1);
  };
  const auto linear = [&](const std::string& name, const at::Tensor& input) {
    return at::linear(input, weights(name + ".weight").flatten(1), weights(name + ".bias"));
  };
  const auto by_cell = [](const at::Tensor& maps) {
    return maps.permute({0, 2, 3, 1}).flatten(1, 2);
  };
  // A convolution of one cell, flattened plane by plane.
  const auto pointwise = [&](const std::string& name, const at::Tensor& maps) {
    return linear(name, by_cell(maps)).transpose(1, 2).flatten(1);
  };

  const at::Tensor input = at::cat({features, constants_.to(features.dtype()).expand({rows, 2})}, 1)
                               .index_select(1, sources_)
                               .view({rows, planes_.rows, planes_.columns, planes_.inputs})
                               .permute({0, 3, 1, 2});
  at::Tensor trunk = convolved("stem", input).relu_();
  for (int block = 0; block < blocks_; ++block) {
    // Global pooling tells each cell how the whole board stands, which convolutions would take many
    // layers to pass on.
    const at::Tensor pooled = linear(block_layer(block, "pool"), by_cell(trunk).mean(1));
    const at::Tensor inner =
        convolved(block_layer(block, "first"), trunk).add_(pooled.view({rows, -1, 1, 1})).relu_();
    trunk = convolved(block_layer(block, "second"), inner).add_(trunk).relu_();
  }
  const at::Tensor summary = at::cat({pointwise("narrow", trunk), by_cell(trunk).mean(1)}, 1);
  return {linear("value", linear("hidden", summary).relu_()),
          pointwise("policy", trunk).index_select(1, policy_)};
}

}  // namespace kingmaker

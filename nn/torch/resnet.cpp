#include "nn/torch/resnet.hpp"

#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/tensor.h>

#include "nn/torch/operations.hpp"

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

struct ResNet::Operations : TorchOperations {
  const ResNet* net;

  static at::Tensor by_cell(const at::Tensor& maps) {
    return maps.permute({0, 2, 3, 1}).flatten(1, 2);
  }

  at::Tensor planes(const at::Tensor& features) const {
    const int64_t rows = features.size(0);
    const Planes& shape = net->planes_;
    return at::cat({features, net->constants_.to(features.dtype()).expand({rows, 2})}, 1)
        .index_select(1, net->sources_)
        .view({rows, shape.rows, shape.columns, shape.inputs})
        .permute({0, 3, 1, 2});
  }
  at::Tensor convolved(const std::string& name, const at::Tensor& input) const {
    return at::conv2d(input, weights(name + ".weight"), weights(name + ".bias"), 1, 1);
  }
  /// A convolution of one cell, flattened plane by plane.
  at::Tensor pointwise(const std::string& name, const at::Tensor& maps) const {
    return linear(name, by_cell(maps), Layout::kOutputsFirst).transpose(1, 2).flatten(1);
  }
  static at::Tensor mean(const at::Tensor& maps) { return by_cell(maps).mean(1); }
  static at::Tensor on_every_cell(const at::Tensor& rows) {
    return rows.view({rows.size(0), -1, 1, 1});
  }
  static at::Tensor relu_of_sum(const at::Tensor& fresh, const at::Tensor& other) {
    return fresh.add_(other).relu_();
  }
  static at::Tensor joined(const at::Tensor& a, const at::Tensor& b) { return at::cat({a, b}, 1); }
  at::Tensor policy_cells(const at::Tensor& maps) const {
    return maps.index_select(1, net->policy_);
  }
};

Heads ResNet::forward(const at::Tensor& features, const Weights& weights) const {
  const Operations operations{{weights}, this};
  auto [value, policy] = resnet_layers(operations, features, blocks_);
  return {std::move(value), std::move(policy)};
}

}  // namespace kingmaker

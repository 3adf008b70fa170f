#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/ops/addmm.h>
#include <ATen/ops/hardtanh.h>
#include <ATen/ops/linear.h>

#include <functional>
#include <string>

#include "nn/layers.hpp"

namespace kingmaker {

/// The operations of an mlp's layers in LibTorch.
struct TorchOperations {
  std::function<at::Tensor(const std::string& name)> weights;
  /// From the features to what the patterns add to the logits of the outcomes.
  std::function<at::Tensor(const at::Tensor& features)> pattern_sums{};

  at::Tensor linear(const std::string& name, const at::Tensor& input, Layout layout) const {
    const at::Tensor bias = weights(name + ".bias");
    const at::Tensor weight = weights(name + ".weight");
    return layout == Layout::kInputsFirst ? at::addmm(bias, input, weight)
                                          : at::linear(input, weight.flatten(1), bias);
  }
  /// It is given only results that nothing else reads, so it works in place.
  static at::Tensor relu(const at::Tensor& fresh) { return fresh.relu_(); }
  static at::Tensor sum(const at::Tensor& a, const at::Tensor& b) { return a.add(b); }
  static at::Tensor clipped(const at::Tensor& input) { return at::hardtanh(input, 0, 1); }
  static at::Tensor product_of_halves(const at::Tensor& input) {
    const std::vector<at::Tensor> halves = input.chunk(2, 1);
    return halves[0].mul(halves[1]);
  }
};

}  // namespace kingmaker

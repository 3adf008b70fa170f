#pragma once

#include <ATen/core/Tensor.h>

#include <functional>
#include <string>

#include "nn/model.hpp"
#include "nn/planes.hpp"

namespace kingmaker {

struct Heads {
  at::Tensor value_logits;  ///< [rows, outcomes]
  at::Tensor policy;        ///< [rows, policy outputs]
};

/// The residual network of nn/layers.hpp in LibTorch, without its weights.
class ResNet {
 public:
  using Weights = std::function<at::Tensor(const std::string& name)>;

  ResNet(const Model& model, at::Device device);

  Heads forward(const at::Tensor& features, const Weights& weights) const;

 private:
  struct Operations;

  Planes planes_;
  int blocks_;
  at::Tensor sources_;
  at::Tensor policy_;
  at::Tensor constants_;
};

}  // namespace kingmaker

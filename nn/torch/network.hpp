// Includes LibTorch, which is slow to compile: for the few source files that compute with it.
#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/ops/addmm.h>
#include <ATen/ops/hardtanh.h>
#include <ATen/ops/linear.h>
#include <torch/types.h>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/error.hpp"
#include "nn/batch.hpp"
#include "nn/layers.hpp"
#include "nn/model.hpp"
#include "nn/networks.hpp"
#include "nn/patterns.hpp"
#include "nn/planes.hpp"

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

/// The policy/value network in LibTorch.
class Network {
 public:
  struct Output {
    torch::Tensor value_logits;  ///< [rows, outcomes]
    torch::Tensor move_logits;   ///< [rows, moves_per_row], very low past a row's last move
  };

  Network(const Model& model, const Placement& placement);

  /// For a network that will only play: casts its weights once, and not on every pass.
  void freeze();
  /// In the precision that the layers compute in.
  torch::Tensor parameter(const std::string& name) const { return named_.at(name).to(precision_); }

  /// Safe to call from several threads at once. On a GPU it returns once the work is queued.
  Output forward(const Batch& batch) const;
  /// The layers alone, on [rows, features] that are on the device.
  Heads layers(const torch::Tensor& features) const;

  /// Puts an array on the device, and waits for that. On the CPU it is a view of the array.
  template <class T>
  torch::Tensor placed(const std::vector<T>& values, torch::IntArrayRef shape) const {
    return torch::from_blob(const_cast<T*>(values.data()), shape, torch::dtype<T>()).to(device_);
  }

  /// In the shapes of an Output.
  struct Targets {
    torch::Tensor value;
    torch::Tensor policy;
  };
  /// Gives the gradient of a loss with respect to an Output.
  using Loss = std::function<Output(const Output&, const Targets&)>;
  /// Writes the gradient of a loss on the batch, in the layout of weights(). Safe to call likewise.
  void dense_gradient(const Batch& batch, const Loss& loss, torch::Tensor gradient) const;
  /// The same, with the wide layers on the kernels of sparse.hpp. For a plain MLP on the CPU.
  void sparse_gradient(const Batch& batch, const Loss& loss, const torch::Tensor& gradient) const;

  /// Every weight in one vector, so that an optimiser updates them all in a few operations.
  const torch::Tensor& weights() const { return weights_; }

  /// Converts between a vector in the layout of weights() and named tensors.
  Tensors split(const torch::Tensor& flat) const;
  torch::Tensor flatten(const Tensors& tensors) const;

 private:
  struct Uploaded {
    torch::Tensor features;
    torch::Tensor moves;
    torch::Tensor move_counts;
    Targets targets;
  };

  TorchOperations operations() const;
  torch::Tensor pattern_sums(const torch::Tensor& features) const;
  Uploaded upload(const Batch& batch, bool with_targets) const;
  Output forward(const Uploaded& batch) const;

  Encoding encoding_;
  torch::Device device_;
  torch::ScalarType precision_;
  std::optional<ResNet> resnet_;
  std::optional<Patterns> patterns_;
  torch::Tensor pattern_codes_;
  torch::Tensor pattern_firsts_;
  std::vector<Parameter> layout_;
  torch::Tensor weights_;
  std::vector<torch::Tensor> parameters_;  // the pieces of weights_, as leaves for autograd
  std::map<std::string, torch::Tensor> named_;
  std::map<std::string, int64_t> offsets_;  // in weights_
};

/// Keeps LibTorch and its BLAS to the calling thread: the cores are shared out through TBB.
void confine_torch_to_this_thread();

/// Runs `work`, turning a LibTorch exception and its stack trace into a one-line Error.
template <class Work>
auto with_plain_errors(Work work) {
  confine_torch_to_this_thread();
  try {
    return work();
  } catch (const c10::Error& error) {
    const std::string_view message = error.what_without_backtrace();
    throw Error("LibTorch failed: {}", message.substr(0, message.find('\n')));
  }
}

}  // namespace kingmaker

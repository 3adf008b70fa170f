#include "nn/torch/network.hpp"

#include <ATen/Parallel.h>
#include <torch/csrc/autograd/autograd.h>

#include <mutex>

#include "nn/torch/sparse.hpp"

// Present only where LibTorch runs on OpenBLAS, which may keep a thread pool of its own.
extern "C" __attribute__((weak)) void openblas_set_num_threads(int threads);

namespace kingmaker {

void confine_torch_to_this_thread() {
  static std::once_flag process;
  std::call_once(process, [] {
    at::set_num_threads(1);
    if (openblas_set_num_threads != nullptr) openblas_set_num_threads(1);
  });
  // OpenMP keeps its limit for each thread separately.
  thread_local bool confined = false;
  if (!std::exchange(confined, true)) at::init_num_threads();
}

Network::Network(const Model& model)
    : encoding_(model.encoding),
      layout_(parameters_of(model.architecture, model.encoding)),
      weights_(flatten(model.tensors)) {
  for (const Parameter& entry : layout_) {
    parameters_.push_back(named_[entry.name] =
                              piece(weights_, entry.name).detach().requires_grad_());
  }
}

torch::Tensor Network::piece(const torch::Tensor& flat, const std::string& name) const {
  int64_t offset = 0;
  auto entry = layout_.begin();
  for (; entry->name != name; ++entry) offset += entry->size();
  return flat.narrow(0, offset, entry->size()).view(entry->shape);
}

torch::Tensor Network::flatten(const Tensors& tensors) const {
  std::vector<torch::Tensor> pieces;
  pieces.reserve(layout_.size());
  for (const Parameter& entry : layout_) {
    const auto found = tensors.find(entry.name);
    if (found == tensors.end() || found->second.shape != entry.shape) {
      throw Error("tensor '{}' does not fit the network", entry.name);
    }
    pieces.push_back(view_of(found->second.values, {entry.size()}));
  }
  return torch::cat(pieces);
}

Tensors Network::split(const torch::Tensor& flat) const {
  const float* next = flat.data_ptr<float>();
  Tensors tensors;
  for (const Parameter& entry : layout_) {
    tensors[entry.name] = {entry.shape, {next, next + entry.size()}};
    next += entry.size();
  }
  return tensors;
}

torch::Tensor Network::dense_features(const Batch& batch) const {
  torch::Tensor dense = torch::zeros({batch.rows, encoding_.features});
  float* row = dense.data_ptr<float>();
  const uint64_t* words = batch.features.data();
  for (int index = 0; index < batch.rows; ++index, row += encoding_.features) {
    for (int word = 0; word < encoding_.feature_words(); ++word) {
      for (const int feature : SetBits(*words++)) row[word * 64 + feature] = 1;
    }
  }
  return dense;
}

torch::Tensor Network::logits_of_moves(const torch::Tensor& policy, const Batch& batch) const {
  const int64_t width = batch.moves_per_row;
  const int64_t factors = encoding_.policy_factors;
  torch::Tensor logits =
      policy.gather(1, view_of(batch.moves, {batch.rows, width * factors}).to(torch::kInt64));
  if (factors > 1) logits = logits.view({batch.rows, width, factors}).sum(2);
  const torch::Tensor padding =
      torch::arange(width, torch::kInt32) >= view_of(batch.move_counts, {batch.rows, 1});
  return logits.masked_fill(padding, kPaddingLogit);
}

torch::Tensor Network::value_logits(const torch::Tensor& first) const {
  const auto layer = [&](const std::string& name, const torch::Tensor& input) {
    return torch::addmm(parameter(name + ".bias"), input, parameter(name + ".weight")).relu_();
  };
  const torch::Tensor second = layer("hidden", first);
  return torch::linear(second + layer("residual", second), parameter("value.weight"),
                       parameter("value.bias"));
}

Network::Output Network::forward(const Batch& batch) const {
  // A product of two clipped sums detects a pair of patterns at once, which one sum cannot.
  const std::vector<torch::Tensor> halves =
      torch::hardtanh(
          torch::addmm(parameter("input.bias"), dense_features(batch), parameter("input.weight")),
          0, 1)
          .chunk(2, 1);
  const torch::Tensor first = halves[0] * halves[1];
  return {value_logits(first),
          logits_of_moves(
              torch::linear(first, parameter("policy.weight"), parameter("policy.bias")), batch)};
}

torch::Tensor Network::dense_gradient(const Batch& batch, const Loss& loss) const {
  std::vector<torch::Tensor> pieces = torch::autograd::grad({loss(forward(batch))}, parameters_);
  for (torch::Tensor& each : pieces) each = each.reshape(-1);
  return torch::cat(pieces);
}

torch::Tensor Network::sparse_gradient(const Batch& batch, const Loss& loss) const {
  const auto layers_of = [&](const torch::Tensor& flat) {
    const auto start = [&](const char* name) { return piece(flat, name).data_ptr<float>(); };
    return SparseLayers{start("input.weight"), start("input.bias"), start("policy.weight"),
                        start("policy.bias")};
  };
  const int64_t width = parameter("hidden.weight").size(0);
  const torch::Tensor clipped = torch::empty({batch.rows, 2 * width});
  const torch::Tensor first = torch::empty({batch.rows, width}).requires_grad_();
  const torch::Tensor logits = torch::empty({batch.rows, batch.moves_per_row}).requires_grad_();
  const SparsePass pass{encoding_, static_cast<size_t>(width), batch, layers_of(weights_),
                        clipped.data_ptr<float>()};
  pass.forward({first.data_ptr<float>(), logits.data_ptr<float>()});

  const std::array names{"hidden.weight", "hidden.bias",  "residual.weight",
                         "residual.bias", "value.weight", "value.bias"};
  std::vector<torch::Tensor> leaves{first, logits};
  for (const char* name : names) leaves.push_back(parameter(name));
  const std::vector<torch::Tensor> slopes =
      torch::autograd::grad({loss({value_logits(first), logits})}, leaves);

  torch::Tensor gradient = torch::zeros_like(weights_);
  for (size_t index = 0; index < names.size(); ++index)
    piece(gradient, names[index]).copy_(slopes[2 + index]);
  pass.backward(
      {slopes[0].contiguous().data_ptr<float>(), slopes[1].contiguous().data_ptr<float>()},
      layers_of(gradient));
  return gradient;
}

}  // namespace kingmaker

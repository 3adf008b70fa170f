#include "nn/torch/network.hpp"

#include <ATen/Parallel.h>

#include <mutex>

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
  int64_t offset = 0;
  for (const Parameter& entry : layout_) {
    const torch::Tensor piece = weights_.narrow(0, offset, entry.size()).view(entry.shape);
    parameters_.push_back(named_[entry.name] = piece.detach().requires_grad_());
    offset += entry.size();
  }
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
  return logits.masked_fill(padding, -1e4);
}

Network::Output Network::forward(const Batch& batch) const {
  const auto layer = [&](const std::string& name, const torch::Tensor& input) {
    return torch::addmm(parameter(name + ".bias"), input, parameter(name + ".weight")).relu_();
  };
  const auto head = [&](const std::string& name, const torch::Tensor& input) {
    return torch::linear(input, parameter(name + ".weight"), parameter(name + ".bias"));
  };
  const torch::Tensor first = layer("input", dense_features(batch));
  const torch::Tensor second = layer("hidden", first);
  return {head("value", second + layer("residual", second)),
          logits_of_moves(head("policy", first), batch)};
}

}  // namespace kingmaker

#include "nn/torch/network.hpp"

#include <ATen/Parallel.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/tensor.h>
#include <torch/csrc/autograd/autograd.h>
#include <cstring>
#include <mutex>
#include <numeric>

#include "nn/torch/sparse.hpp"

// Present only where LibTorch runs on OpenBLAS, which may keep a thread pool of its own.
extern "C" __attribute__((weak)) void openblas_set_num_threads(int threads);

namespace kingmaker {
namespace {

/// [rows, windows]
std::vector<int32_t> pattern_entries(const Patterns& patterns, const Lists& features) {
  std::vector<int32_t> entries;
  for (size_t row = 0; row + 1 < features.starts.size(); ++row) {
    entries.insert(entries.end(), patterns.firsts.begin(), patterns.firsts.end());
    const std::span own = std::span(entries).last(patterns.windows());
    for (uint32_t at = features.starts[row]; at < features.starts[row + 1]; ++at)
      patterns.add(static_cast<int>(features.items[at]), 1, own);
  }
  for (int32_t& entry : entries) entry = patterns.within_table(entry);
  return entries;
}

/// `logits` are [rows, outcomes], and so are `slopes` below.
void add_patterns(const std::vector<int32_t>& entries, size_t windows, const float* table,
                  float* logits) {
  for (size_t first = 0; first < entries.size(); first += windows, logits += Patterns::kSeats + 1) {
    for (const size_t entry : std::span(entries).subspan(first, windows)) {
      for (int seat = 0; seat < Patterns::kSeats; ++seat)
        logits[seat] += table[Patterns::kSeats * entry + seat];
    }
  }
}

void spread_over_patterns(const std::vector<int32_t>& entries, size_t windows, const float* slopes,
                          float* gradient) {
  for (size_t first = 0; first < entries.size(); first += windows, slopes += Patterns::kSeats + 1) {
    for (const size_t entry : std::span(entries).subspan(first, windows)) {
      for (int seat = 0; seat < Patterns::kSeats; ++seat)
        gradient[Patterns::kSeats * entry + seat] += slopes[seat];
    }
  }
}

}  // namespace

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

void confine_torch_to_this_thread() {
  static std::once_flag process;
  std::call_once(process, [] {
    at::set_num_threads(1);
    // By default a GPU's convolutions round their factors to ten bits, and call that float32.
    at::globalContext().setAllowTF32CuDNN(false);
    if (openblas_set_num_threads != nullptr) openblas_set_num_threads(1);
  });
  // OpenMP keeps its limit for each thread separately.
  thread_local bool confined = false;
  if (!std::exchange(confined, true)) at::init_num_threads();
}

Network::Network(const Model& model, const Placement& placement)
    : encoding_(model.encoding),
      device_(placement.device),
      precision_(placement.mixed ? torch::kBFloat16 : torch::kFloat32),
      layout_(parameters_of(model.architecture, model.encoding)),
      weights_(flatten(model.tensors)) {
  if (model.architecture.residual()) resnet_.emplace(model, device_);
  if (model.architecture.patterned()) {
    const Patterns& patterns = patterns_.emplace(encoding_, model.architecture.pattern_rows);
    pattern_codes_ =
        placed(patterns.codes, {encoding_.features, patterns.windows()}).to(torch::kFloat64);
    pattern_firsts_ = placed(patterns.firsts, {patterns.windows()}).to(torch::kFloat64);
  }
  for (int64_t offset = 0; const Parameter& entry : layout_) {
    const torch::Tensor piece = weights_.narrow(0, offset, entry.size()).view(entry.shape);
    parameters_.push_back(named_[entry.name] = piece.detach().requires_grad_());
    offsets_[entry.name] = std::exchange(offset, offset + entry.size());
  }
}

void Network::freeze() {
  for (auto& entry : named_) entry.second = entry.second.detach().to(precision_);
}

torch::Tensor Network::flatten(const Tensors& tensors) const {
  std::vector<float> flat;
  for (const Parameter& entry : layout_) {
    const auto found = tensors.find(entry.name);
    if (found == tensors.end() || found->second.shape != entry.shape) {
      throw Error("tensor '{}' does not fit the network", entry.name);
    }
    flat.insert(flat.end(), found->second.values.begin(), found->second.values.end());
  }
  return placed(flat, {std::ssize(flat)}).clone();
}

Tensors Network::split(const torch::Tensor& flat) const {
  const torch::Tensor here = flat.cpu();
  const float* next = here.data_ptr<float>();
  Tensors tensors;
  for (const Parameter& entry : layout_) {
    tensors[entry.name] = {entry.shape, {next, next + entry.size()}};
    next += entry.size();
  }
  return tensors;
}

/// In one transfer that does not wait for the stream, which only pinned memory allows. LibTorch
/// keeps that memory from being used again until the transfer is done.
Network::Uploaded Network::upload(const Batch& batch, bool with_targets) const {
  std::vector<std::span<const std::byte>> arrays{std::as_bytes(std::span(batch.moves)),
                                                 std::as_bytes(std::span(batch.move_counts))};
  if (with_targets) {
    arrays.push_back(std::as_bytes(std::span(batch.value_targets)));
    arrays.push_back(std::as_bytes(std::span(batch.policy_targets)));
  }
  std::vector<int64_t> sizes(arrays.size());
  std::ranges::transform(arrays, sizes.begin(), [](auto array) { return std::ssize(array); });
  sizes.push_back(int64_t{batch.rows} * encoding_.features);
  const torch::Tensor bytes =
      torch::empty({std::accumulate(sizes.begin(), sizes.end(), int64_t{0})},
                   torch::dtype(torch::kUInt8).pinned_memory(device_.is_cuda()));
  auto* next = bytes.data_ptr<uint8_t>();
  for (const auto array : arrays) {
    std::memcpy(next, array.data(), array.size());
    next += array.size();
  }
  std::memset(next, 0, sizes.back());
  const uint64_t* words = batch.features.data();
  for (int row = 0; row < batch.rows; ++row, next += encoding_.features) {
    for (int word = 0; word < encoding_.feature_words(); ++word) {
      for (const int feature : SetBits(*words++)) next[word * 64 + feature] = 1;
    }
  }
  const std::vector<torch::Tensor> parts =
      bytes.to(device_, torch::kUInt8, /*non_blocking=*/true).split_with_sizes(sizes);
  const auto rows_of = [&](size_t part, torch::ScalarType type) {
    return parts[part].view(type).view({batch.rows, -1});
  };
  return {
      parts.back().view({batch.rows, -1}), rows_of(0, torch::kInt32), rows_of(1, torch::kInt32),
      with_targets ? Targets{rows_of(2, torch::kFloat32), rows_of(3, torch::kFloat32)} : Targets{}};
}

TorchOperations Network::operations() const {
  return {[this](const std::string& name) { return parameter(name); },
          [this](const torch::Tensor& features) { return pattern_sums(features); }};
}

/// In doubles, since a GPU may round the factors of a product of floats.
torch::Tensor Network::pattern_sums(const torch::Tensor& features) const {
  const torch::Tensor entries = pattern_firsts_.addmm(features.to(torch::kFloat64), pattern_codes_)
                                    .to(torch::kInt64)
                                    .clamp_max(patterns_->within_table(INT32_MAX));
  return at::constant_pad_nd(at::embedding(parameter(Patterns::kTensor), entries).sum(1), {0, 1});
}

Heads Network::layers(const torch::Tensor& features) const {
  const torch::Tensor input = features.to(precision_);
  const TorchOperations with_weights = operations();
  if (resnet_) return resnet_->forward(input, with_weights.weights);
  auto [value, policy] = mlp_layers(with_weights, input, patterns_.has_value());
  return {std::move(value), std::move(policy)};
}

Network::Output Network::forward(const Batch& batch) const {
  return forward(upload(batch, /*with_targets=*/false));
}

Network::Output Network::forward(const Uploaded& batch) const {
  const int64_t factors = encoding_.policy_factors;
  const int64_t width = batch.moves.size(1) / factors;
  const Heads heads = layers(batch.features);
  torch::Tensor logits = heads.policy.gather(1, batch.moves.to(torch::kInt64)).to(torch::kFloat32);
  if (factors > 1) logits = logits.view({-1, width, factors}).sum(2);
  const torch::Tensor padding =
      torch::arange(width, batch.move_counts.options()) >= batch.move_counts;
  return {heads.value_logits.to(torch::kFloat32), logits.masked_fill(padding, kPaddingLogit)};
}

void Network::dense_gradient(const Batch& batch, const Loss& loss, torch::Tensor gradient) const {
  const Uploaded uploaded = upload(batch, /*with_targets=*/true);
  const Output output = forward(uploaded);
  const Output slopes =
      loss({output.value_logits.detach(), output.move_logits.detach()}, uploaded.targets);
  std::vector<torch::Tensor> pieces =
      torch::autograd::grad({output.value_logits, output.move_logits}, parameters_,
                            {slopes.value_logits, slopes.move_logits});
  for (torch::Tensor& each : pieces) each = each.reshape(-1);
  torch::cat_out(gradient, pieces);
}

/// Each call of LibTorch costs as much as several rows do in the kernels, so this makes few. It
/// does without autograd, which costs far more and locks the weights that all threads share.
void Network::sparse_gradient(const Batch& batch, const Loss& loss,
                              const torch::Tensor& gradient) const {
  const at::AutoDispatchBelowADInplaceOrView without_autograd;
  const auto start = [&](const torch::Tensor& flat, const std::string& name) {
    return flat.data_ptr<float>() + offsets_.at(name);
  };
  const auto layers_of = [&](const torch::Tensor& flat) {
    return SparseLayers{start(flat, "input.weight"), start(flat, "input.bias"),
                        start(flat, "policy.weight"), start(flat, "policy.bias"),
                        start(flat, "hidden.weight")};
  };
  const int64_t width = named_.at("hidden.weight").size(0);
  const int64_t hidden = named_.at("hidden.weight").size(1);
  const torch::Tensor clipped = torch::empty({batch.rows, 2 * width});
  const torch::Tensor sums = torch::empty({batch.rows, hidden});
  const torch::Tensor logits = torch::empty({batch.rows, batch.moves_per_row});
  const SparsePass pass(encoding_, width, hidden, batch, layers_of(weights_),
                        clipped.data_ptr<float>());
  pass.forward({sums.data_ptr<float>(), logits.data_ptr<float>()});

  const torch::Tensor& residual_weight = named_.at("residual.weight");
  const torch::Tensor& value_weight = named_.at("value.weight");
  const torch::Tensor second = sums.add_(named_.at("hidden.bias")).relu_();
  const torch::Tensor inner =
      at::addmm(named_.at("residual.bias"), second, residual_weight).relu_();
  const torch::Tensor third = second + inner;
  const torch::Tensor outcomes = at::addmm(named_.at("value.bias"), third, value_weight.t());
  std::vector<int32_t> entries;
  if (patterns_) {
    entries = pattern_entries(*patterns_, pass.features);
    add_patterns(entries, patterns_->windows(), start(weights_, Patterns::kTensor),
                 outcomes.data_ptr<float>());
  }
  const Output slopes = loss({outcomes, logits}, {placed(batch.value_targets, outcomes.sizes()),
                                                  placed(batch.policy_targets, logits.sizes())});

  const torch::Tensor value_slopes = slopes.value_logits.contiguous();
  const torch::Tensor third_slopes = value_slopes.mm(value_weight);
  const torch::Tensor inner_slopes = at::threshold_backward(third_slopes, inner, 0);
  const torch::Tensor sum_slopes =
      at::threshold_backward(third_slopes.addmm_(inner_slopes, residual_weight.t()), second, 0);
  const auto write = [&](const std::string& name, const torch::Tensor& piece) {
    std::copy_n(piece.data_ptr<float>(), piece.numel(), start(gradient, name));
  };
  write("value.weight", value_slopes.t().mm(third));
  write("value.bias", value_slopes.sum(0));
  write("residual.weight", second.t().mm(inner_slopes));
  write("residual.bias", inner_slopes.sum(0));
  write("hidden.bias", sum_slopes.sum(0));
  if (patterns_) {
    std::fill_n(start(gradient, Patterns::kTensor), layout_.back().size(), 0.0F);
    spread_over_patterns(entries, patterns_->windows(), value_slopes.data_ptr<float>(),
                         start(gradient, Patterns::kTensor));
  }
  pass.backward({sum_slopes.data_ptr<float>(), slopes.move_logits.contiguous().data_ptr<float>()},
                layers_of(gradient));
}

}  // namespace kingmaker

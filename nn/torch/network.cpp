#include "nn/torch/network.hpp"

#include <ATen/Parallel.h>
#include <torch/csrc/autograd/autograd.h>

#include <mutex>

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
  for (const Parameter& entry : layout_) {
    parameters_.push_back(named_[entry.name] =
                              piece(weights_, entry.name).detach().requires_grad_());
  }
}

void Network::freeze() {
  for (auto& entry : named_) entry.second = entry.second.detach().to(precision_);
}

torch::Tensor Network::piece(const torch::Tensor& flat, const std::string& name) const {
  int64_t offset = 0;
  auto entry = layout_.begin();
  for (; entry->name != name; ++entry) offset += entry->size();
  return flat.narrow(0, offset, entry->size()).view(entry->shape);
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

torch::Tensor Network::dense_features(const Batch& batch) const {
  torch::Tensor dense = torch::zeros({batch.rows, encoding_.features}, torch::kUInt8);
  auto* row = dense.data_ptr<uint8_t>();
  const uint64_t* words = batch.features.data();
  for (int index = 0; index < batch.rows; ++index, row += encoding_.features) {
    for (int word = 0; word < encoding_.feature_words(); ++word) {
      for (const int feature : SetBits(*words++)) row[word * 64 + feature] = 1;
    }
  }
  return dense.to(device_);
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
  // A transfer waits for the work that is queued, so all come before the layers.
  const torch::Tensor features = dense_features(batch);
  const int64_t width = batch.moves_per_row;
  const int64_t factors = encoding_.policy_factors;
  const torch::Tensor moves = placed(batch.moves, {batch.rows, width * factors});
  const torch::Tensor counts = placed(batch.move_counts, {batch.rows, 1});

  const Heads heads = layers(features);
  torch::Tensor logits = heads.policy.gather(1, moves.to(torch::kInt64)).to(torch::kFloat32);
  if (factors > 1) logits = logits.view({batch.rows, width, factors}).sum(2);
  const torch::Tensor padding = torch::arange(width, counts.options()) >= counts;
  return {heads.value_logits.to(torch::kFloat32), logits.masked_fill(padding, kPaddingLogit)};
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
                        start("policy.bias"), start("hidden.weight")};
  };
  const int64_t width = parameter("hidden.weight").size(0);
  const torch::Tensor clipped = torch::empty({batch.rows, 2 * width});
  const int64_t hidden = parameter("hidden.weight").size(1);
  const torch::Tensor sums = torch::empty({batch.rows, hidden}).requires_grad_();
  const torch::Tensor logits = torch::empty({batch.rows, batch.moves_per_row}).requires_grad_();
  const SparsePass pass(encoding_, width, hidden, batch, layers_of(weights_),
                        clipped.data_ptr<float>());
  pass.forward({sums.data_ptr<float>(), logits.data_ptr<float>()});

  std::vector<std::string> names;  // of the layers that are left to LibTorch
  for (const Parameter& entry : layout_) {
    if (!entry.name.starts_with("input.") && !entry.name.starts_with("policy.") &&
        entry.name != "hidden.weight" && entry.name != Patterns::kTensor)
      names.push_back(entry.name);
  }
  const TorchOperations with_weights = operations();
  std::vector<torch::Tensor> leaves{sums, logits};
  for (const std::string& name : names) leaves.push_back(parameter(name));
  torch::Tensor value = mlp_value_of_sums(with_weights, sums.add(parameter("hidden.bias")));
  std::vector<int32_t> entries;
  if (patterns_) {
    entries = pattern_entries(*patterns_, pass.features);
    const torch::Tensor added = torch::zeros_like(value);
    add_patterns(entries, patterns_->windows(),
                 piece(weights_, Patterns::kTensor).data_ptr<float>(), added.data_ptr<float>());
    value = value.add(leaves.emplace_back(added.requires_grad_()));
  }
  const std::vector<torch::Tensor> slopes = torch::autograd::grad({loss({value, logits})}, leaves);

  torch::Tensor gradient = torch::zeros_like(weights_);
  for (size_t index = 0; index < names.size(); ++index)
    piece(gradient, names[index]).copy_(slopes[2 + index]);
  if (patterns_) {
    spread_over_patterns(entries, patterns_->windows(),
                         slopes.back().contiguous().data_ptr<float>(),
                         piece(gradient, Patterns::kTensor).data_ptr<float>());
  }
  pass.backward(
      {slopes[0].contiguous().data_ptr<float>(), slopes[1].contiguous().data_ptr<float>()},
      layers_of(gradient));
  return gradient;
}

}  // namespace kingmaker

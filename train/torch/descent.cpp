#include "train/torch/descent.hpp"

#include <bit>
#include <cmath>

namespace kingmaker {
namespace {

/// About the size of a basis, and so what a rotation costs for each weight. Half learns worse.
constexpr int64_t kBasisSize = 128;
/// Blocks are cut at multiples of this, which is two cache lines.
constexpr int64_t kStrip = 32;

struct Part {
  int64_t first;
  int64_t count;
};

/// Equal parts of about `size`.
std::vector<Part> parts_of(int64_t total, int64_t size) {
  const int64_t count = std::max<int64_t>((total + size / 2) / size, 1);
  const int64_t each = ((total + count - 1) / count + kStrip - 1) / kStrip * kStrip;
  std::vector<Part> parts;
  for (int64_t first = 0; first < total; first += each)
    parts.push_back({first, std::min(each, total - first)});
  return parts;
}

}  // namespace

Basis::Basis(std::string name, int dimension, const torch::Tensor& like, const Tensors& saved)
    : name_(std::move(name)), dimension_(dimension) {
  const std::vector shape(2, like.size(dimension));
  const auto restored = [&](const std::string& key) {
    const auto found = saved.find(key);
    if (found == saved.end()) return torch::Tensor();
    if (found->second.shape != shape) throw Error("tensor '{}' does not fit the network", key);
    return torch::tensor(found->second.values, like.options()).view(shape);
  };
  covariance_ = restored(name_ + ".covariance");
  if (!covariance_.defined()) covariance_ = torch::zeros(shape, like.options());
  vectors_ = restored(name_ + ".vectors");
}

void Basis::add_to_covariance(const torch::Tensor& gradient) {
  constexpr double kDecay = 0.985;
  const torch::Tensor lines = dimension_ == 0 ? gradient : gradient.t();
  covariance_.addmm_(lines, lines.t(), kDecay);
}

torch::Tensor Basis::into(const torch::Tensor& matrix) const {
  return vectors_.defined() ? product(vectors_, matrix) : matrix;
}

torch::Tensor Basis::out_of(const torch::Tensor& matrix) const {
  return vectors_.defined() ? product(vectors_.t(), matrix) : matrix;
}

/// On the CPU, where so small a matrix takes a millisecond or two.
void Basis::renew() {
  // LAPACK refuses what is not finite. The losses tell of that better.
  const torch::Tensor covariance = covariance_.cpu().nan_to_num(0, 0, 0);
  const torch::Tensor found =
      std::get<1>(at::linalg_eigh(covariance)).t().contiguous().to(covariance_.device());
  turn_ = vectors_.defined() ? found.mm(vectors_.t()) : found;
  vectors_ = found;
}

void Basis::carry_over(const torch::Tensor& means, const torch::Tensor& squares) const {
  means.copy_(product(turn_, means));
  squares.copy_(product(turn_.square(), squares));
}

void Basis::save(Tensors& saved) const {
  const auto add = [&](const std::string& key, const torch::Tensor& square) {
    const torch::Tensor here = square.cpu();
    const float* values = here.data_ptr<float>();
    saved[key] = {here.sizes().vec(), {values, values + here.numel()}};
  };
  add(name_ + ".covariance", covariance_);
  if (vectors_.defined()) add(name_ + ".vectors", vectors_);
}

torch::Tensor Basis::product(const torch::Tensor& vectors, const torch::Tensor& matrix) const {
  return dimension_ == 0 ? vectors.mm(matrix) : matrix.mm(vectors.t());
}

Descent::Numbers Descent::Numbers::part(int dimension, int64_t first, int64_t count) const {
  const auto own = [&](const torch::Tensor& all) { return all.narrow(dimension, first, count); };
  return {own(gradients), own(weights), own(first_moments), own(second_moments)};
}

Descent::Numbers Descent::Numbers::in_rows_of(int64_t columns) const {
  const auto own = [&](const torch::Tensor& flat) { return flat.unflatten(-1, {-1, columns}); };
  return {own(gradients), own(weights), own(first_moments), own(second_moments)};
}

Descent::Descent(const Model& model, const Numbers& all, LearnerSettings settings,
                 const Tensors& saved_bases)
    : settings_(std::move(settings)),
      slices_(all.gradients.size(0)),
      block_size_(std::max(all.weights.numel() / slices_, kBasisSize * kStrip)) {
  // The policy's targets are sharp, so its weights have far to go. Bases do little for them.
  constexpr double kPolicyRate = 4;
  const bool soap =
      !model.architecture.residual() && (settings_.basis_steps > 0 || !saved_bases.empty());
  int64_t done = 0;
  const auto up_to = [&](int64_t end) {
    const int64_t first = std::exchange(done, end);
    return all.part(-1, first, end - first);
  };
  for (int64_t end = 0;
       const Parameter& entry : parameters_of(model.architecture, model.encoding)) {
    const int64_t first = std::exchange(end, end + entry.size());
    const bool patterns = entry.name == Patterns::kTensor;
    if (!patterns && !(soap && entry.shape.size() == 2)) continue;
    add_vector(up_to(first), 1);
    if (patterns) {
      // An entry that is seldom met would be thrown far by each sample that has it.
      add_vector(up_to(end), settings_.pattern_rate);
    } else if (entry.name == "policy.weight") {
      add_vector(up_to(end), kPolicyRate);
    } else {
      // The first layer's bias follows its weights, as the row of a feature that is always on.
      const int64_t bias = entry.name == "input.weight" ? entry.shape[1] : 0;
      add_matrix(entry.name, up_to(end + bias).in_rows_of(entry.shape[1]), saved_bases);
    }
  }
  add_vector(up_to(all.weights.numel()), 1);
  std::ranges::stable_sort(blocks_, std::greater(), [](const Block& block) {
    return block.numbers.weights.numel() * (1 + std::ssize(block.bases));
  });
}

void Descent::add_vector(const Numbers& vector, double rate_share) {
  for (const Part part : parts_of(vector.weights.numel(), block_size_))
    blocks_.push_back({vector.part(-1, part.first, part.count), rate_share});
}

/// The first layer's units gain nothing by a basis, so its columns can be shared out freely.
void Descent::add_matrix(const std::string& name, const Numbers& matrix,
                         const Tensors& saved_bases) {
  const int64_t columns = matrix.weights.size(1);
  for (const Part rows : parts_of(matrix.weights.size(0), kBasisSize)) {
    const Numbers band = matrix.part(-2, rows.first, rows.count);
    const auto basis = [&](int dimension, std::string_view side) {
      return &bases_.emplace_back(fmt::format("{}.{}.{}", name, rows.first, side), dimension,
                                  band.weights, saved_bases);
    };
    Basis* of_rows = basis(0, "rows");
    if (name != "input.weight") {
      blocks_.push_back({band, 1, {of_rows, basis(1, "columns")}});
      continue;
    }
    for (const Part part : parts_of(columns, std::max(columns / slices_, kStrip)))
      blocks_.push_back({band.part(-1, part.first, part.count), 1, {of_rows}, part.first, columns});
  }
}

void Descent::step(int64_t step, double rate, const Learner::Share& share) {
  const auto for_each = [&](auto& items, const auto& work) {
    const int64_t jobs = std::min(slices_, std::ssize(items));
    share(static_cast<int>(jobs), [&](int job) {
      for (size_t index = job; index < items.size(); index += jobs) work(items[index]);
    });
  };
  for_each(blocks_, [&](const Block& block) { descend(block, step, rate); });

  // The first bases come at doubling times, since gradients change fastest then.
  constexpr int64_t kFirstBasis = 4;
  const int64_t between = settings_.basis_steps;
  if (bases_.empty() || between == 0 || step < kFirstBasis) return;
  if (step < between ? !std::has_single_bit(static_cast<uint64_t>(step)) : step % between != 0)
    return;
  for_each(bases_, [](Basis& basis) { basis.renew(); });
  for_each(blocks_, [](const Block& block) {
    for (const Basis* basis : block.bases)
      basis->carry_over(block.numbers.first_moments, block.numbers.second_moments);
  });
}

/// Where blocks have one basis, each step adds one strip of their columns, and so only one writes.
void Descent::add_to_covariances(const Block& block, const torch::Tensor& gradient, int64_t step) {
  if (block.all_columns == 0) {
    for (Basis* basis : block.bases) basis->add_to_covariance(gradient);
    return;
  }
  const int64_t strip = step * kStrip % block.all_columns - block.first_column;
  if (strip >= 0 && strip < gradient.size(1))
    block.bases.front()->add_to_covariance(gradient.narrow(1, strip, kStrip));
}

void Descent::descend(const Block& block, int64_t step, double rate) const {
  constexpr double kEpsilon = 1e-8;
  const auto& [gradients, weights, first_moments, second_moments] = block.numbers;
  torch::Tensor sum = slices_ == 1 ? gradients[0] : gradients.sum(0);
  add_to_covariances(block, sum, step);
  for (const Basis* basis : block.bases) sum = basis->into(sum);

  const bool soap = !block.bases.empty();
  const double first_decay = settings_.momentum;
  const double second_decay = soap ? 0.99 : 0.999;
  const double share = 1.0 / settings_.batch;
  const auto add_gradient = [&](const torch::Tensor& decayed) {
    return decayed.add_(sum, (1 - first_decay) * share);
  };
  add_gradient(first_moments.mul_(first_decay));
  second_moments.mul_(second_decay).addcmul_(sum, sum, (1 - second_decay) * share * share);
  // SOAP gains by Nesterov's momentum, which looks a step ahead. Plain AdamW loses by it.
  const torch::Tensor mean = soap ? add_gradient(first_moments * first_decay) : first_moments;
  const double first_bias = 1 - std::pow(first_decay, soap ? step + 1 : step);
  const double second_bias = std::sqrt(1 - std::pow(second_decay, step));
  torch::Tensor change = mean / second_moments.sqrt().add_(kEpsilon * second_bias);
  for (const Basis* basis : block.bases) change = basis->out_of(change);
  weights.mul_(1 - rate * settings_.weight_decay)
      .add_(change, -rate * block.rate_share * second_bias / first_bias);
}

Tensors Descent::bases() const {
  Tensors saved;
  for (const Basis& basis : bases_) basis.save(saved);
  return saved;
}

}  // namespace kingmaker

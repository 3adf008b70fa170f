#include "train/torch/block.hpp"

#include <bit>
#include <cmath>

namespace kingmaker {
namespace {

/// A rotation costs about this many products for each weight. With half of it they learn worse.
constexpr int64_t kSide = 128;

struct Part {
  int64_t first;
  int64_t count;
};

/// Equal parts of about `size`, in whole cache lines.
std::vector<Part> parts_of(int64_t total, int64_t size) {
  constexpr int64_t kLine = 16;
  const int64_t count = std::max<int64_t>((total + size / 2) / size, 1);
  const int64_t each = ((total + count - 1) / count + kLine - 1) / kLine * kLine;
  std::vector<Part> parts;
  for (int64_t first = 0; first < total; first += each)
    parts.push_back({first, std::min(each, total - first)});
  return parts;
}

torch::Tensor rotated(const torch::Tensor& matrix, int dimension, const torch::Tensor& basis) {
  return dimension == 0 ? basis.mm(matrix) : matrix.mm(basis.t());
}

}  // namespace

Block::Numbers Block::Numbers::part(int dimension, int64_t first, int64_t count) const {
  const auto own = [&](const torch::Tensor& all) { return all.narrow(dimension, first, count); };
  return {own(gradients), own(weights), own(first_moments), own(second_moments)};
}

Block::Numbers Block::Numbers::in_rows_of(int64_t columns) const {
  const auto own = [&](const torch::Tensor& flat) { return flat.unflatten(-1, {-1, columns}); };
  return {own(gradients), own(weights), own(first_moments), own(second_moments)};
}

std::vector<Block> Block::cut(const Model& model, const Numbers& all,
                              const LearnerSettings& settings, const Tensors& saved_bases) {
  // The policy's targets are sharp, so its weights have far to go. Bases do little for them.
  constexpr double kPolicyRate = 4;
  const bool soap =
      !model.architecture.residual() && (settings.basis_steps > 0 || !saved_bases.empty());
  std::vector<Block> blocks;
  int64_t done = 0;
  const auto add_plain = [&](int64_t end, double rate_share) {
    // A GPU does best with few calls.
    for (const Part part : parts_of(end - done, all.weights.is_cpu() ? kSide * kSide : end + 1))
      blocks.push_back({all.part(-1, done + part.first, part.count), rate_share});
    done = end;
  };
  int64_t end = 0;
  for (const Parameter& entry : parameters_of(model.architecture, model.encoding)) {
    const int64_t first = std::exchange(end, end + entry.size());
    const bool patterns = entry.name == Patterns::kTensor;
    if (!patterns && !(soap && entry.shape.size() == 2)) continue;
    add_plain(first, 1);
    if (patterns) {
      // An entry that is seldom met would be thrown far by each sample that has it.
      add_plain(end, settings.pattern_rate);
    } else if (entry.name == "policy.weight") {
      add_plain(end, kPolicyRate);
    } else {
      // The first layer's bias follows its weights, as the row of a feature that is always on.
      done = end + (entry.name == "input.weight" ? entry.shape[1] : 0);
      cut_matrix(entry.name, all.part(-1, first, done - first).in_rows_of(entry.shape[1]), blocks);
    }
  }
  add_plain(end, 1);
  for (Block& block : blocks) block.restore_bases(saved_bases);
  std::ranges::stable_sort(blocks, std::greater(), [](const Block& block) {
    return block.numbers_.weights.numel() * (1 + std::ssize(block.sides_));
  });
  return blocks;
}

/// The columns of a wide matrix are units of the first layer, which gain nothing by a basis.
void Block::cut_matrix(const std::string& name, const Numbers& matrix, std::vector<Block>& blocks) {
  const std::vector<Part> across = parts_of(matrix.weights.size(1), kSide);
  for (const Part rows : parts_of(matrix.weights.size(0), kSide)) {
    for (const Part columns : across) {
      const std::string corner = fmt::format("{}.{}.{}", name, rows.first, columns.first);
      std::vector<Side> sides{{0, corner + ".rows"}};
      if (across.size() == 1) sides.push_back({1, corner + ".columns"});
      blocks.push_back(
          {matrix.part(-2, rows.first, rows.count).part(-1, columns.first, columns.count), 1,
           std::move(sides)});
    }
  }
}

void Block::descend(const LearnerSettings& settings, int64_t step, double rate) {
  constexpr double kEpsilon = 1e-8;
  constexpr int64_t kStepsBetweenCovariances = 4;
  const auto& [gradients, weights, first_moments, second_moments] = numbers_;
  const bool soap = !sides_.empty();
  torch::Tensor sum = gradients.size(0) == 1 ? gradients[0] : gradients.sum(0);
  if (step % kStepsBetweenCovariances == 0) add_to_covariances(sum);
  for (const Side& side : sides_) {
    if (side.basis.defined()) sum = rotated(sum, side.dimension, side.basis);
  }

  const double first_decay = settings.momentum;
  const double second_decay = soap ? 0.99 : 0.999;
  const double share = 1.0 / settings.batch;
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
  for (const Side& side : sides_) {
    if (side.basis.defined()) change = rotated(change, side.dimension, side.basis.t());
  }
  weights.mul_(1 - rate * settings.weight_decay)
      .add_(change, -rate * rate_share_ * second_bias / first_bias);

  // The first bases come at doubling times, since gradients change fastest then.
  if (step < settings.basis_steps ? std::has_single_bit(static_cast<uint64_t>(step))
                                  : settings.basis_steps > 0 && step % settings.basis_steps == 0) {
    for (Side& side : sides_) renew_basis(side);
  }
}

void Block::add_to_covariances(const torch::Tensor& gradient) {
  constexpr double kDecay = 0.95;
  for (Side& side : sides_) {
    const torch::Tensor lines = side.dimension == 0 ? gradient : gradient.t();
    side.covariance = side.covariance.defined() ? side.covariance.addmm_(lines, lines.t(), kDecay)
                                                : lines.mm(lines.t());
  }
}

/// The eigenvectors are found on the CPU, where so small a matrix takes a millisecond.
void Block::renew_basis(Side& side) const {
  if (!side.covariance.defined()) return;
  const torch::Tensor covariance = side.covariance.cpu();
  if (!covariance.isfinite().all().item<bool>()) return;  // the losses will tell of it
  const torch::Tensor basis =
      std::get<1>(at::linalg_eigh(covariance)).t().contiguous().to(side.covariance.device());
  const torch::Tensor turn = side.basis.defined() ? basis.mm(side.basis.t()) : basis;
  numbers_.first_moments.copy_(rotated(numbers_.first_moments, side.dimension, turn));
  numbers_.second_moments.copy_(rotated(numbers_.second_moments, side.dimension, turn.square()));
  side.basis = basis;
}

void Block::save_bases(Tensors& saved) const {
  const auto save = [&](const std::string& name, const torch::Tensor& square) {
    if (!square.defined()) return;
    const torch::Tensor here = square.cpu();
    const float* values = here.data_ptr<float>();
    saved[name] = {here.sizes().vec(), {values, values + here.numel()}};
  };
  for (const Side& side : sides_) {
    save(side.name + ".covariance", side.covariance);
    save(side.name + ".basis", side.basis);
  }
}

void Block::restore_bases(const Tensors& saved) {
  for (Side& side : sides_) {
    const std::vector shape(2, numbers_.weights.size(side.dimension));
    const auto restored = [&](const std::string& name) {
      const auto found = saved.find(name);
      if (found == saved.end()) return torch::Tensor();
      if (found->second.shape != shape) throw Error("tensor '{}' does not fit the network", name);
      return torch::tensor(found->second.values, numbers_.weights.options()).view(shape);
    };
    side.covariance = restored(side.name + ".covariance");
    side.basis = restored(side.name + ".basis");
  }
}

}  // namespace kingmaker

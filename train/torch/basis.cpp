#include "train/torch/basis.hpp"

namespace kingmaker {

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

}  // namespace kingmaker

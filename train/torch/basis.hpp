#pragma once

#include <string>

#include "nn/torch/network.hpp"

namespace kingmaker {

/// The eigenvectors of the covariance of a gradient's rows, or of its columns.
class Basis {
 public:
  /// For a dimension of matrices `like` this one. It goes on from what `saved` has under its name.
  Basis(std::string name, int dimension, const torch::Tensor& like, const Tensors& saved);

  void add_to_covariance(const torch::Tensor& gradient);
  /// Until the first renewal these leave a matrix as it is.
  torch::Tensor into(const torch::Tensor& matrix) const;
  torch::Tensor out_of(const torch::Tensor& matrix) const;

  void renew();
  /// Takes moments from the basis before the last renewal into this one.
  void carry_over(const torch::Tensor& means, const torch::Tensor& squares) const;

  void save(Tensors& saved) const;

 private:
  torch::Tensor product(const torch::Tensor& vectors, const torch::Tensor& matrix) const;

  std::string name_;
  int dimension_;
  torch::Tensor covariance_;
  torch::Tensor vectors_;  // one in each row
  torch::Tensor turn_;     // the same in the basis before
};

}  // namespace kingmaker

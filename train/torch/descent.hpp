#pragma once

#include <deque>
#include <string>
#include <vector>

#include "nn/torch/network.hpp"
#include "train/learner.hpp"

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

/// Updates the weights from the gradients of a step's slices, in blocks that go side by side.
///
/// An mlp's matrices learn by SOAP (Vyas and others, 2024), which is AdamW in the eigenvectors of
/// their gradients' covariance, and all else by plain AdamW. Both are spelled out because
/// torch::optim has only the latter, wants one `.grad` where each slice has its own, and stores its
/// state in a form that differs between LibTorch's releases.
class Descent {
 public:
  /// In the layout of Network::weights(), or views of a part of it.
  struct Numbers {
    torch::Tensor gradients;  ///< One for each slice, summed over its samples.
    torch::Tensor weights;
    torch::Tensor first_moments;  ///< Both moments are in the bases.
    torch::Tensor second_moments;

    /// `dimension` counts back from the last, which is -1.
    Numbers part(int dimension, int64_t first, int64_t count) const;
    Numbers in_rows_of(int64_t columns) const;
  };

  Descent(const Model& model, const Numbers& all, LearnerSettings settings,
          const Tensors& saved_bases);

  /// `step` counts from 1.
  void step(int64_t step, double rate, const Learner::Share& share);
  Tensors bases() const;

 private:
  struct Block {
    Numbers numbers;
    double rate_share = 1;
    std::vector<Basis*> bases{};
    /// If blocks side by side have one basis: this one's first column, and the columns of them all.
    int64_t first_column = 0;
    int64_t all_columns = 0;
  };

  void add_vector(const Numbers& vector, double rate_share);
  void add_matrix(const std::string& name, const Numbers& matrix, const Tensors& saved_bases);
  static void add_to_covariances(const Block& block, const torch::Tensor& gradient, int64_t step);
  void descend(const Block& block, int64_t step, double rate) const;

  LearnerSettings settings_;
  int64_t slices_;
  int64_t block_size_;
  std::deque<Basis> bases_;
  std::vector<Block> blocks_;  // those that take longest first
};

}  // namespace kingmaker

#pragma once

#include <array>
#include <string>
#include <vector>

#include "nn/torch/network.hpp"
#include "train/learner.hpp"

namespace kingmaker {

/// Some of the weights, with all that the optimiser remembers of them. No block reads another, so
/// each can be updated on a core of its own.
///
/// The update is SOAP (Vyas and others, 2024): AdamW in the eigenvectors of the covariance of a
/// matrix's gradient. A side without a basis is as in plain AdamW. It is spelled out because
/// torch::optim has only the latter, wants one `.grad` where each slice has its own, and stores its
/// state in a form that differs between LibTorch's releases.
class Block {
 public:
  /// In the layout of Network::weights(), or views of a part of it.
  struct Numbers {
    torch::Tensor gradients;  ///< One for each slice of a step, summed over its samples.
    torch::Tensor weights;
    torch::Tensor first_moments;  ///< Both moments are in the block's bases.
    torch::Tensor second_moments;

    /// `dimension` counts back from the last, which is -1.
    Numbers part(int dimension, int64_t first, int64_t count) const;
    Numbers in_rows_of(int64_t columns) const;
  };

  /// Blocks that hold each weight once. Those that take longest come first.
  static std::vector<Block> cut(const Model& model, const Numbers& all,
                                const LearnerSettings& settings, const Tensors& saved_bases);

  /// `step` counts from 1.
  void descend(const LearnerSettings& settings, int64_t step, double rate);
  void save_bases(Tensors& saved) const;

 private:
  /// The rows or the columns of a matrix.
  struct Side {
    int dimension;
    std::string name;
    torch::Tensor covariance{};
    torch::Tensor basis{};  ///< A row for each eigenvector, once there are any.
  };

  Block(Numbers numbers, double rate_share, std::vector<Side> sides = {})
      : numbers_(std::move(numbers)), rate_share_(rate_share), sides_(std::move(sides)) {}

  static void cut_matrix(const std::string& name, const Numbers& matrix,
                         std::vector<Block>& blocks);
  void add_to_covariances(const torch::Tensor& gradient);
  void renew_basis(Side& side) const;
  void restore_bases(const Tensors& saved);

  Numbers numbers_;
  double rate_share_;
  std::vector<Side> sides_;
};

}  // namespace kingmaker

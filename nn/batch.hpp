#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "engine/evaluator.hpp"

namespace kingmaker {

/// Positions laid out for a batched network. Each row has room for the longest list of moves.
struct Batch {
  int rows = 0;
  int moves_per_row = 0;
  std::vector<uint64_t> features;  ///< [rows, feature words]
  std::vector<int32_t> move_counts;
  std::vector<int32_t> moves;         ///< [rows, moves_per_row, policy factors]
  std::vector<float> policy_targets;  ///< [rows, moves_per_row]
  std::vector<float> value_targets;   ///< [rows, outcomes]

  /// A row as an Evaluator takes it.
  Query query(const Encoding& encoding, size_t row) const {
    const size_t words = encoding.feature_words();
    const size_t factors = encoding.policy_factors;
    Query query;
    std::copy_n(&features[row * words], words, query.features.words.begin());
    for (int move = 0; move < move_counts[row]; ++move) {
      const int32_t* index = &moves[(row * moves_per_row + move) * factors];
      query.moves.push_back(
          {static_cast<uint16_t>(index[0]), static_cast<uint16_t>(index[factors - 1])});
    }
    return query;
  }

  /// Sizes every array and fills it with zeros.
  void reset(const Encoding& encoding, int row_count, int most_moves) {
    rows = row_count;
    moves_per_row = most_moves;
    const auto count = static_cast<size_t>(rows);
    features.assign(count * encoding.feature_words(), 0);
    move_counts.assign(count, 0);
    moves.assign(count * most_moves * encoding.policy_factors, 0);
    policy_targets.assign(count * most_moves, 0);
    value_targets.assign(count * encoding.outcomes(), 0);
  }
};

}  // namespace kingmaker

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/evaluator.hpp"
#include "engine/random.hpp"
#include "nn/batch.hpp"

namespace kingmaker {

/// Training samples, packed into 16-bit words. A sample is its number of moves, its feature bits,
/// its value target, and for each move its policy indices and target. Targets count in 65535ths.
class Samples {
 public:
  Samples() = default;
  /// Adopts stored words. Throws unless they are whole samples with indices in range.
  Samples(std::vector<uint16_t> words, const Encoding& encoding);

  /// Adds the position of `query`, with one policy target for each of its moves.
  void add(const Encoding& encoding, const Query& query, std::span<const float> policy);
  /// Seat 0 of `value` is the sample's mover.
  void set_value(const Encoding& encoding, int sample, const Value& value);
  void append(const Samples& more);
  void shrink_to_fit();
  /// Renumbers the samples by their active features. Returns, for each count of those from 0 to one
  /// beyond the largest, how many samples have fewer.
  std::vector<int> sort_by_pieces();

  int size() const { return static_cast<int>(starts_.size()); }
  size_t bytes() const {
    return words_.size() * sizeof(uint16_t) + starts_.size() * sizeof(uint32_t);
  }
  const std::vector<uint16_t>& words() const { return words_; }
  const uint16_t* at(int sample) const { return &words_[starts_[sample]]; }

 private:
  int feature_words_ = 0;
  std::vector<uint16_t> words_;
  std::vector<uint32_t> starts_;
};

/// Applies each symmetry to each row with even chances.
void apply_symmetries(const Encoding& encoding, std::span<const Symmetry> symmetries, Random random,
                      Batch& batch);

/// Lays out samples, each given by Samples::at, as the rows of a batch.
void unpack(const Encoding& encoding, std::span<const uint16_t* const> samples, Batch& batch);

}  // namespace kingmaker

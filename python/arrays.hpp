// Positions and samples, to and from a user's arrays.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "selfplay/samples.hpp"

namespace kingmaker::python {

/// Puts the ones into a row of zeros.
void set_features(const FeatureSet& features, std::span<float> row);
/// A row of zeros and ones for each query.
std::vector<float> feature_rows(std::span<const Query> queries, const Encoding& encoding);

/// Such as "sums to 2, not 1". It allows for numbers that were held in half precision.
std::optional<std::string> fault_of_distribution(std::span<const float> chances);
/// Each seat's win and then the draw, scaled to a sum of exactly 1.
Value value_of(std::span<const float> chances);

/// The arrays of docs/export.md, each in one piece.
struct UsersSamples {
  std::vector<uint8_t> features;
  std::vector<int32_t> move_counts;
  std::vector<int32_t> moves;
  std::vector<float> policy;
  std::vector<float> value;
};

/// In pieces of about `piece_bytes`. Throws a UsageError that names the array and row at fault.
std::vector<Samples> packed(const UsersSamples& arrays, const Encoding& encoding,
                            size_t piece_bytes);

}  // namespace kingmaker::python

#include "python/arrays.hpp"

#include <cmath>
#include <numeric>

#include "engine/bits.hpp"
#include "io/error.hpp"

namespace kingmaker::python {
namespace {

float sum_of(std::span<const float> numbers) {
  return std::accumulate(numbers.begin(), numbers.end(), 0.0F);
}

template <class T>
std::span<const T> row_of(const std::vector<T>& array, size_t row, size_t width) {
  return std::span(array).subspan(row * width, width);
}

/// `width` is the room for moves in a row.
Query query_of(const UsersSamples& arrays, const Encoding& encoding, size_t row, size_t width) {
  Query query;
  for (int feature = 0; const uint8_t set : row_of(arrays.features, row, encoding.features)) {
    if (set > 1) throw UsageError("features: row {} has {}, not 0 or 1", row, set);
    if (set == 1) query.features.set(feature);
    ++feature;
  }
  const int count = arrays.move_counts[row];
  const int most = static_cast<int>(std::min<size_t>(width, kMaxMoves));
  if (count < 1 || count > most)
    throw UsageError("move_counts: row {} has {}, not 1 to {}", row, count, most);
  for (int move = 0; move < count; ++move) {
    const auto factors = row_of(arrays.moves, row * width + move, encoding.policy_factors);
    for (const int32_t output : factors) {
      if (output < 0 || output >= encoding.policy_outputs)
        throw UsageError("moves: row {} has {}, not 0 to {}", row, output,
                         encoding.policy_outputs - 1);
    }
    query.moves.push_back(
        {static_cast<uint16_t>(factors.front()), static_cast<uint16_t>(factors.back())});
  }
  return query;
}

}  // namespace

void set_features(const FeatureSet& features, std::span<float> row) {
  for (size_t word = 0; 64 * word < row.size(); ++word) {
    for (const int index : SetBits(features.words[word])) {
      if (64 * word + index < row.size()) row[64 * word + index] = 1;
    }
  }
}

std::vector<float> feature_rows(std::span<const Query> queries, const Encoding& encoding) {
  std::vector<float> rows(queries.size() * encoding.features);
  for (size_t row = 0; row < queries.size(); ++row)
    set_features(queries[row].features,
                 std::span(rows).subspan(row * encoding.features, encoding.features));
  return rows;
}

std::optional<std::string> fault_of_distribution(std::span<const float> chances) {
  constexpr float kSlack = 0.02F;
  for (const float chance : chances) {
    if (!std::isfinite(chance) || chance < 0)
      return fmt::format("has {}, which is no chance", chance);
  }
  const float sum = sum_of(chances);
  if (std::abs(sum - 1) > kSlack) return fmt::format("sums to {:.3g}, not 1", sum);
  return std::nullopt;
}

Value value_of(std::span<const float> chances) {
  const float sum = sum_of(chances);
  Value value{.draw = chances.back() / sum};
  for (size_t seat = 0; seat + 1 < chances.size(); ++seat) value.win[seat] = chances[seat] / sum;
  return value;
}

std::vector<Samples> packed(const UsersSamples& arrays, const Encoding& encoding,
                            size_t piece_bytes) {
  const size_t rows = arrays.move_counts.size();
  if (rows == 0) throw UsageError("there are no samples");
  const size_t width = arrays.policy.size() / rows;
  if (arrays.features.size() != rows * encoding.features ||
      arrays.moves.size() != rows * width * encoding.policy_factors ||
      arrays.value.size() != rows * encoding.outcomes())
    throw UsageError("the arrays differ in their rows");
  std::vector<Samples> pieces(1);
  for (size_t row = 0; row < rows; ++row) {
    const Query query = query_of(arrays, encoding, row, width);
    const auto policy = row_of(arrays.policy, row, width).first(query.moves.size());
    const auto value = row_of(arrays.value, row, encoding.outcomes());
    if (const auto fault = fault_of_distribution(policy))
      throw UsageError("policy: row {} {}, over its {} moves", row, *fault, policy.size());
    if (const auto fault = fault_of_distribution(value))
      throw UsageError("value: row {} {}", row, *fault);
    if (pieces.back().bytes() >= piece_bytes) pieces.emplace_back();
    pieces.back().add(encoding, query, policy);
    pieces.back().set_value(encoding, pieces.back().size() - 1, value_of(value));
  }
  return pieces;
}

}  // namespace kingmaker::python

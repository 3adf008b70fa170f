#include "interchange/sample_arrays.hpp"

#include <algorithm>

namespace kingmaker {

SampleArrays::SampleArrays(Batch batch, Encoding encoding)
    : batch_(std::move(batch)),
      encoding_(std::move(encoding)),
      features_(static_cast<size_t>(batch_.rows) * encoding_.features) {
  const size_t words = encoding_.feature_words();
  for (size_t word = 0; word < batch_.features.size(); ++word) {
    for (const int feature : SetBits(batch_.features[word]))
      features_[word / words * encoding_.features + word % words * 64 + feature] = 1;
  }
}

void SampleArrays::predict(Evaluator& network) {
  constexpr size_t kRowsAtOnce = 256;
  const auto rows = static_cast<size_t>(batch_.rows);
  const size_t width = batch_.moves_per_row;
  chances_.clear();
  logits_.assign(rows * width, 0);
  for (size_t first = 0; first < rows; first += kRowsAtOnce) {
    std::vector<Query> queries(std::min(kRowsAtOnce, rows - first));
    for (size_t row = first; Query & query : queries) query = batch_.query(encoding_, row++);
    network.evaluate(queries);
    for (size_t row = first; const Query& query : queries) {
      chances_.insert(chances_.end(), query.value.win.begin(),
                      query.value.win.begin() + encoding_.seats);
      chances_.push_back(query.value.draw);
      std::copy_n(query.logits.begin(), query.moves.size(), &logits_[width * row++]);
    }
  }
}

std::vector<ArrayView> SampleArrays::views() const {
  const int64_t rows = batch_.rows;
  const int64_t width = batch_.moves_per_row;
  std::vector<ArrayView> views{{"version", {1}, version_},
                               {"move_counts", {rows}, batch_.move_counts},
                               {"moves", {rows, width, encoding_.policy_factors}, batch_.moves},
                               {"policy", {rows, width}, batch_.policy_targets},
                               {"value", {rows, encoding_.outcomes()}, batch_.value_targets}};
  if (!chances_.empty()) {
    views.push_back({"model_chances", {rows, encoding_.outcomes()}, chances_});
    views.push_back({"model_logits", {rows, width}, logits_});
  }
  views.push_back({"features", {rows, encoding_.features}, features_});  // last, so the rest align
  return views;
}

}  // namespace kingmaker

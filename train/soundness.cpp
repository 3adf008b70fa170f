#include "train/soundness.hpp"

#include <algorithm>
#include <cmath>

namespace kingmaker {
namespace {

/// Fewer different positions than this prove nothing.
constexpr int kLeastPositions = 64;

}  // namespace

SoundnessTest::SoundnessTest(const ReplayWindow& window, const Encoding& encoding, int positions)
    : seats_(encoding.seats) {
  if (window.size() < kLeastPositions) return;
  Batch batch;
  window.draw(encoding, positions, Random(1), batch);
  queries_.resize(positions);
  targets_.resize(positions);
  for (size_t row = 0; row < queries_.size(); ++row) {
    std::copy_n(&batch.features[row * encoding.feature_words()], encoding.feature_words(),
                queries_[row].features.words.begin());
    const float* target = &batch.value_targets[row * encoding.outcomes()];
    std::copy_n(target, seats_, targets_[row].win.begin());
    targets_[row].draw = target[seats_];
  }
}

std::vector<Value> SoundnessTest::answers(const EvaluatorSource& network) const {
  std::vector<Query> queries = queries_;
  network()->evaluate(queries);
  std::vector<Value> values(queries.size());
  std::ranges::transform(queries, values.begin(), &Query::value);
  return values;
}

double SoundnessTest::loss(const Value& answer, size_t row) const {
  constexpr double kFloor = 1e-9;
  double sum = -targets_[row].draw * std::log(answer.draw + kFloor);
  for (int seat = 0; seat < seats_; ++seat)
    sum -= targets_[row].win[seat] * std::log(answer.win[seat] + kFloor);
  return sum;
}

bool SoundnessTest::is_wreck(const EvaluatorSource& network) const {
  if (queries_.empty()) return false;
  const std::vector<Value> values = answers(network);
  double mean_loss = 0;
  float spread = 0;
  float target_spread = 0;
  for (size_t row = 0; row < values.size(); ++row) {
    mean_loss += loss(values[row], row) / static_cast<double>(values.size());
    spread = std::max(spread, std::abs(values[row].win[0] - values[0].win[0]));
    target_spread = std::max(target_spread, std::abs(targets_[row].win[0] - targets_[0].win[0]));
  }
  return !(mean_loss < 3 * std::log(seats_ + 1)) || (spread < 1e-7F && target_spread > 0.1F);
}

bool SoundnessTest::has_forgotten(const EvaluatorSource& network,
                                  const EvaluatorSource& earlier) const {
  constexpr double kLeastNats = 0.1;
  constexpr double kStandardErrors = 4;
  if (queries_.empty()) return false;
  const auto count = static_cast<double>(queries_.size());
  Value blind;
  for (const Value& target : targets_) blind.add(target, static_cast<float>(1 / count));
  const std::vector<Value> now = answers(network);
  const std::vector<Value> before = answers(earlier);
  double known = 0;
  double lost = 0;
  double squares = 0;
  for (size_t row = 0; row < now.size(); ++row) {
    const double rise = loss(now[row], row) - loss(before[row], row);
    known += (loss(blind, row) - loss(before[row], row)) / count;
    lost += rise / count;
    squares += rise * rise / count;
  }
  const double error = std::sqrt(std::max(squares - lost * lost, 0.0) / count);
  return lost > std::max({kLeastNats, known / 2, kStandardErrors * error});
}

}  // namespace kingmaker

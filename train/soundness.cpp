#include "train/soundness.hpp"

#include <algorithm>
#include <cmath>
#include "engine/search/fast_math.hpp"

namespace kingmaker {
namespace {

/// Fewer different positions than this prove nothing.
constexpr int kLeastPositions = 64;
/// Times the loss of a blind guess.
constexpr double kWreck = 3;

}  // namespace

SoundnessTest::SoundnessTest(const ReplayWindow& window, const Encoding& encoding, int positions)
    : seats_(encoding.seats) {
  if (window.size() < kLeastPositions) return;
  Batch batch;
  window.draw(encoding, positions, Random(1), batch);
  queries_.resize(positions);
  targets_.resize(positions);
  for (size_t row = 0; row < queries_.size(); ++row) {
    queries_[row] = batch.query(encoding, row);
    std::copy_n(&batch.policy_targets[row * batch.moves_per_row], batch.move_counts[row],
                queries_[row].logits.begin());
    const float* target = &batch.value_targets[row * encoding.outcomes()];
    std::copy_n(target, seats_, targets_[row].win.begin());
    targets_[row].draw = target[seats_];
  }
}

std::vector<Query> SoundnessTest::answers(const EvaluatorSource& network) const {
  std::vector<Query> queries = queries_;
  network()->evaluate(queries);
  return queries;
}

double SoundnessTest::policy_loss(Query answer, size_t row) const {
  constexpr double kFloor = 1e-30;
  softmax({answer.logits.data(), static_cast<size_t>(answer.moves.size())});
  double sum = 0;
  for (int move = 0; move < answer.moves.size(); ++move)
    sum -= queries_[row].logits[move] * std::log(answer.logits[move] + kFloor);
  return sum;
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
  const std::vector<Query> answered = answers(network);
  double mean_loss = 0;
  double policy_excess = 0;
  float spread = 0;
  float target_spread = 0;
  for (size_t row = 0; row < answered.size(); ++row) {
    mean_loss += loss(answered[row].value, row) / static_cast<double>(answered.size());
    policy_excess +=
        policy_loss(answered[row], row) - kWreck * std::log(answered[row].moves.size());
    spread = std::max(spread, std::abs(answered[row].value.win[0] - answered[0].value.win[0]));
    target_spread = std::max(target_spread, std::abs(targets_[row].win[0] - targets_[0].win[0]));
  }
  return !(mean_loss < kWreck * std::log(seats_ + 1)) || policy_excess > 0 ||
         (spread < 1e-7F && target_spread > 0.1F);
}

bool SoundnessTest::has_forgotten(const EvaluatorSource& network,
                                  const EvaluatorSource& earlier) const {
  constexpr double kLeastNats = 0.1;
  constexpr double kStandardErrors = 4;
  if (queries_.empty()) return false;
  const auto count = static_cast<double>(queries_.size());
  Value blind;
  for (const Value& target : targets_) blind.add(target, static_cast<float>(1 / count));
  const std::vector<Query> now = answers(network);
  const std::vector<Query> before = answers(earlier);
  double known = 0;
  double lost = 0;
  double squares = 0;
  for (size_t row = 0; row < now.size(); ++row) {
    const double rise = loss(now[row].value, row) - loss(before[row].value, row);
    known += (loss(blind, row) - loss(before[row].value, row)) / count;
    lost += rise / count;
    squares += rise * rise / count;
  }
  const double error = std::sqrt(std::max(squares - lost * lost, 0.0) / count);
  return lost > std::max({kLeastNats, known / 2, kStandardErrors * error});
}

}  // namespace kingmaker

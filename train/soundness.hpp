// Tells weights that a bad learning rate has ruined, although their loss may be finite.
#pragma once

#include <vector>

#include "engine/evaluator.hpp"
#include "train/replay.hpp"

namespace kingmaker {

/// Some positions of a replay window, with their targets.
class SoundnessTest {
 public:
  SoundnessTest(const ReplayWindow& window, const Encoding& encoding, int positions);

  /// The network gives every position the same value, or its values or its policy are far worse
  /// than a blind guess.
  bool is_wreck(const EvaluatorSource& network) const;
  /// It has clearly lost most of what `earlier` knew of these very positions, which learning from
  /// them never does.
  bool has_forgotten(const EvaluatorSource& network, const EvaluatorSource& earlier) const;

 private:
  std::vector<Query> answers(const EvaluatorSource& network) const;
  double policy_loss(Query answer, size_t row) const;
  double loss(const Value& answer, size_t row) const;

  int seats_;
  std::vector<Query> queries_;  // with the policy targets in the place of the logits
  std::vector<Value> targets_;
};

}  // namespace kingmaker

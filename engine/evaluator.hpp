// The one interface between searches and networks.
#pragma once

#include <array>
#include <cmath>
#include <functional>
#include <memory>
#include <span>

#include "engine/encoding.hpp"
#include "engine/fixed_list.hpp"
#include "engine/outcome.hpp"

namespace kingmaker {

/// A position put to a network, with room for the answer.
struct Query {
  FeatureSet features;
  int mover = 0;  ///< Changes no answer; an evaluator may use it to find similar positions.
  FixedList<PolicyIndex, kMaxMoves> moves;

  Value value;  ///< Seat 0 is the mover.
  std::array<float, kMaxMoves> logits;
};

/// ln(expected score / expected score of the others) for seat 0.
inline float log_odds(const Value& value) {
  constexpr float kFloor = 1e-7F;
  return std::log((value.win[0] + value.draw / 2 + kFloor) /
                  (value.loss(0) + value.draw / 2 + kFloor));
}

/// Used by one thread at a time.
class Evaluator {
 public:
  virtual ~Evaluator() = default;

  /// Fills in the value and the logits of each query.
  virtual void evaluate(std::span<Query> batch) = 0;

  /// The same in two parts, so that the caller can work while a GPU does. One batch may be out at a
  /// time, and its answers are there after collect().
  virtual void submit(std::span<Query> batch) { evaluate(batch); }
  virtual void collect() {}

  /// The log-odds of one query, with its logits. An evaluator may leave the value out.
  virtual float evaluate_odds(Query& query) {
    evaluate({&query, 1});
    return log_odds(query.value);
  }

  /// An evaluator that can queue a batch may send it off before it waits for the last.
  virtual void collect_and_submit(std::span<Query> batch) {
    collect();
    submit(batch);
  }
};

/// Makes an evaluator of one network for each thread that needs one. Safe to call concurrently.
using EvaluatorSource = std::function<std::unique_ptr<Evaluator>()>;

}  // namespace kingmaker

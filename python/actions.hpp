// Integer actions, each of which stands for one move of a position.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "engine/board.hpp"
#include "io/error.hpp"

namespace kingmaker::python {

/// A move's action is its policy output, or with two factors the pair of them. A move whose action
/// an earlier one has taken gets the next of the spare ones, which come last.
class Actions {
 public:
  explicit Actions(const GameInfo& game)
      : stride_(game.encoding.policy_factors == 2 ? game.encoding.policy_outputs : 0),
        usual_(int64_t{game.encoding.policy_outputs} * std::max(stride_, 1)),
        count_(usual_ + (game.distinct_outputs ? 0 : game.move_capacity - 1)) {}

  int64_t count() const { return count_; }

  /// Those of the query's moves, in their order.
  void list(const Query& query, std::vector<int64_t>& actions) const {
    actions.clear();
    int64_t spare = usual_;
    for (const auto [first, second] : query.moves) {
      const int64_t own = stride_ > 0 ? int64_t{first} * stride_ + second : first;
      actions.push_back(std::ranges::find(actions, own) == actions.end() ? own : spare++);
      if (own >= usual_ || actions.back() >= count_)
        throw Error("the game has a policy index that it does not declare; run check-game");
    }
  }

 private:
  int stride_;
  int64_t usual_;
  int64_t count_;
};

}  // namespace kingmaker::python

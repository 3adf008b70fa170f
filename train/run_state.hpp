#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "train/learner.hpp"
#include "train/plan.hpp"

namespace kingmaker {

/// The rounds from `first` up to but not including `end`, which one file of samples holds.
struct RoundRange {
  int64_t first = 0;
  int64_t end = 0;
};

/// A run between two rounds: with its settings and replay window, all that it takes to go on.
/// There is no random state, because every seed follows from the run's seed and these totals.
struct RunState {
  Totals totals{};
  Plan plan{};
  LearnerState learner{};
  double samples_owed = 0;  ///< What the learner has yet to see to reach learner.reuse.
  int64_t first_round = 0;  ///< The oldest in the replay window.
  std::vector<RoundRange> shards{};
  /// The weights of a round earlier, which play the round that has been ordered and not taken, and
  /// the run's positions at that time. Empty if the present weights are to play it.
  Tensors earlier_weights{};
  int64_t earlier_positions = 0;
};

std::string encode_state(const RunState& state);
RunState decode_state(std::string_view bytes);
/// All of a saved state but the learner's part.
RunState progress_in(const Metadata& metadata);

}  // namespace kingmaker

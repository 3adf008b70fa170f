#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "storage/run_folder.hpp"
#include "train/learner.hpp"
#include "train/plan.hpp"
#include "train/replay.hpp"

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

RunState decode_state(std::string_view bytes);

/// Keeps a run's last two states, and the shards of samples that they refer to. A state is written
/// after its shards, so a run that is killed at any point has a whole state to go back to.
class ResumeStore {
 public:
  /// A shard ends with the round that brings it to this size.
  static constexpr size_t kShardBytes = 16 << 20;

  ResumeStore(const RunFolder& run, GameInfo game);

  /// Reads the newest state that is whole, and its window. Returns nothing if no state was ever
  /// saved, and throws if all are damaged.
  std::optional<RunState> load(ReplayWindow& window, const Warn& warn);

  /// Writes the window's new rounds to shards, so that the next save does not take long.
  void spill(const ReplayWindow& window);
  void save(RunState state, const ReplayWindow& window);

 private:
  Path shard_path(const RoundRange& rounds) const;
  ReplayWindow read_window(const RunState& state, const Warn& warn) const;
  void delete_unneeded() const;

  Path folder_;
  GameInfo game_;
  int64_t serial_ = 0;  // of the last state saved or loaded
  int64_t next_serial_ = 1;
  std::vector<RoundRange> shards_;
  std::vector<RoundRange> saved_shards_;  // those of state serial_
};

// How far a run has got, as seen by any process.

struct RunStatus {
  bool training = false;
  Plan plan{};
  Totals totals{};  ///< As last saved. The metrics of a run that is training are further on.

  /// "training", "finished" or "stopped".
  std::string_view state() const {
    if (training) return "training";
    return plan.finished(totals) ? "finished" : "stopped";
  }
  /// For a budget in games, at the pace of the run so far. Unknown before the first game.
  std::optional<double> seconds_left() const;
};

/// The training that a model file has had, from its header alone.
Totals totals_in(const Path& model);

/// A run whose saved states are gone is judged by its model and the budget of its `settings`.
RunStatus status_of(const RunFolder& run, const Settings& settings);

}  // namespace kingmaker

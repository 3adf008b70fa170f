#pragma once

#include <optional>
#include <string>

#include "storage/run_folder.hpp"
#include "train/replay.hpp"
#include "train/run_state.hpp"

namespace kingmaker {

/// The newest saved state whose header can be read, without the learner's part.
std::optional<RunState> saved_progress(const RunFolder& run);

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

}  // namespace kingmaker

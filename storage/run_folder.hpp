// Where things lie in a run folder. Anyone may read one while it trains.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/error.hpp"
#include "io/files.hpp"
#include "nn/model.hpp"

namespace kingmaker {

class RunFolder {
 public:
  explicit RunFolder(Path root) : root_(std::move(root)) {}

  const Path& root() const { return root_; }
  Path config() const { return root_ / "config.toml"; }
  Path metrics() const { return root_ / "metrics.jsonl"; }
  Path model() const { return root_ / "model.safetensors"; }
  Path teacher() const { return root_ / "teacher.safetensors"; }
  Path opponent() const { return root_ / "opponent.safetensors"; }
  Path recent_game() const { return root_ / "recent.pdn"; }
  Path events_folder() const { return root_ / "tensorboard"; }
  Path checkpoint_folder() const { return root_ / "checkpoints"; }
  Path checkpoint(int64_t steps) const;
  Path resume_folder() const { return root_ / "resume"; }
  Path ratings_folder() const { return root_ / "ratings"; }
  /// Holds the name of the checkpoint that was rated best, which thinning spares.
  Path best_marker() const { return ratings_folder() / "best.txt"; }

  bool holds_run() const;
  /// Whether a trainer has the lock.
  bool is_training() const;
  /// Whether this user may write to the folder of ratings, or make it.
  bool takes_ratings() const;
  /// Oldest first.
  std::vector<Path> checkpoints() const;
  /// The same, each with its steps.
  std::vector<std::pair<int64_t, Path>> numbered_checkpoints() const;

  /// The one that the marker names. Empty if there is none.
  Path best_checkpoint() const;
  /// The model, or with a warning the newest checkpoint that is whole. Throws if there is none.
  Model latest_model(const Warn& warn) const;

  /// Takes the lock that keeps out a second trainer, for as long as the descriptor lives. Creates
  /// the folder if need be, and throws if it holds anything but a run.
  Descriptor lock() const;

  /// Deletes checkpoints until `kept` remain, each time where neighbours lie closest in proportion
  /// to their age. The first, the newest and the best stay.
  void thin_checkpoints(int kept) const;

 private:
  Path root_;
};

/// The run folders directly inside `folder`, by name.
std::vector<Path> runs_in(const Path& folder);

/// The files in `folder` named PREFIX, a number, SUFFIX, with that number, lowest first.
std::vector<std::pair<int64_t, Path>> numbered_files(const Path& folder, std::string_view prefix,
                                                     std::string_view suffix);

}  // namespace kingmaker

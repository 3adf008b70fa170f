#pragma once

#include <optional>

#include "io/notices.hpp"
#include "nn/model.hpp"
#include "storage/run_folder.hpp"

namespace kingmaker {

/// Writes a run's model and its checkpoints, for players to load.
class Publisher {
 public:
  Publisher(RunFolder folder, int checkpoints_kept)
      : folder_(std::move(folder)), checkpoints_kept_(checkpoints_kept) {}

  /// Whether the folder has this model whole. Warns of damaged files, and throws on newer ones.
  bool finds(const Model& model, const Warn& warn);
  void publish(const Model& model) const;

 private:
  RunFolder folder_;
  int checkpoints_kept_;
  // Release 0.1.0 did not round what it published. Such a model stays as it is, since ratings are
  // kept by its checksum.
  std::optional<int64_t> unrounded_step_;
};

}  // namespace kingmaker

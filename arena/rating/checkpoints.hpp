// Finds the models that a user asks to have rated.
#pragma once

#include <string>
#include <vector>

#include "io/notices.hpp"
#include "nn/model.hpp"

namespace kingmaker {

struct Checkpoint {
  std::string source;  ///< The run folder or model file that the user named.
  Path path;
  Model model;

  /// Its name in the results, which holds wherever the file is moved.
  std::string key() const { return "model:" + model.fingerprint(); }
};

/// Each folder of runs gives way to those of its runs that have a model, and are of `game` if that
/// is not null.
std::vector<std::string> runs_and_models(const std::vector<std::string>& sources,
                                         const SharedRules& game);

/// A run may be training, so a checkpoint that has gone or is damaged is passed over.
std::vector<Checkpoint> checkpoints_of(const std::string& source, const GameInfo& game,
                                       const Notices& notices);

}  // namespace kingmaker

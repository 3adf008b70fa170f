// Finds the model that a user names: shipped, a file or a run.
#pragma once

#include <string>
#include <vector>

#include "nn/model.hpp"

namespace kingmaker {

/// The model that the program carries for a game. Throws if there is none.
Model shipped_model(const GameInfo& game);
/// The labels of the variants that have one.
std::vector<std::string> shipped_labels();

/// Loads a model file, or the latest model of a run folder.
Model load_model_or_run(const Path& path);

/// The same, or for "shipped" the model of `game`.
Model model_named(const std::string& name, const GameInfo& game);

}  // namespace kingmaker

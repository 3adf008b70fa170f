// Finds the model that a user names: shipped, a file or a run.
#pragma once

#include <string>
#include <vector>

#include "io/error.hpp"
#include "io/files.hpp"
#include "nn/model.hpp"

namespace kingmaker {

/// The files of models/, models/reference/ and models/books/.
const Assets& shipped_models();
inline std::string shipped_book_name(const GameInfo& game) {
  return "models/books/" + game.label() + ".book";
}

/// The model that the program carries for a game. Throws if there is none.
Model shipped_model(const GameInfo& game);
/// The labels of the variants that have one.
std::vector<std::string> shipped_labels();

/// The network of the ladder's upper rungs and of the easier levels, which no release may change:
/// the first that was shipped for the game. Throws if there is none.
Model reference_model(const GameInfo& game);
bool has_reference_model(const GameInfo& game);

/// Loads a model file, or the latest model of a run folder.
Model load_model_or_run(const Path& path, const Notices& notices = {});

/// The same, or for "shipped" the model of `game`.
Model model_named(const std::string& name, const GameInfo& game, const Notices& notices = {});

}  // namespace kingmaker

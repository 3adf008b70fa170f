// The one way from what a user says to Settings.
#pragma once

#include <optional>
#include <string>

#include "io/error.hpp"
#include "storage/run_folder.hpp"
#include "train/config.hpp"
#include "train/plan.hpp"
#include "train/settings.hpp"

namespace kingmaker {

// Whether a folder's run is the one that some settings describe.

/// The settings in a run's config. Throws if they are not those that its models were made with.
Settings saved_settings(const RunFolder& run);

/// Throws if the folder has anything of a run that starting afresh would overwrite.
void require_nothing_trained(const RunFolder& run);

/// What a user has said of a run.
struct RunRequest {
  std::string config{};  ///< A TOML file, or the name of a built-in one.
  std::string encoding{};
  Assignments overrides{};      ///< From flags and --set, or a front end's equivalent.
  std::string init{};           ///< The model that a new run starts from.
  Path out{};                   ///< Empty for runs/GAME.
  std::string fallback_game{};  ///< If nothing else names one; empty for the default.
};

struct RunSetup {
  SharedRules rules;
  Settings settings;
  Path folder;
  std::optional<Budget> budget{};  ///< Present if the user asked for a length.
  std::optional<Model> initial{};  ///< What a new run starts from.
};

/// The built-in defaults, then those of configs/GAME.toml, then those of the variant's config.
Settings default_settings(const GameInfo& game);

/// The recipe that made a model, under `overrides`. What belongs to that run and its machine is
/// left behind, and so, with a warning, is any setting that this release does not have.
Settings settings_of(const Model& model, const Assignments& overrides, const Notices& notices = {});

/// A new run starts from the defaults or its initial model's recipe, and an old one from its saved
/// settings. Over those come the config and then the overrides. The defaults are scaled to the
/// run's length, and between config and overrides a new run's recipe is scaled to `cores`, or if
/// that is 0 to those that its threads can use.
RunSetup set_up_run(const RunRequest& request, int cores = 0, const Notices& notices = {});

}  // namespace kingmaker

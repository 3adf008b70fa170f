// Works out which run the command line means, and with what settings.
#pragma once

#include <optional>

#include "app/command.hpp"
#include "engine/files.hpp"
#include "engine/rules.hpp"
#include "nn/model.hpp"
#include "train/plan.hpp"
#include "train/settings.hpp"

namespace kingmaker {

struct RunSetup {
  SharedRules rules;
  Settings settings;
  Path folder;
  std::optional<Budget> budget;    ///< Present if the user asked for a length.
  std::optional<Model> initial{};  ///< What a new run starts from.
};

/// The built-in defaults, then those of configs/GAME.toml, then those of the variant's config.
Settings default_settings(const GameInfo& game);

/// A new run starts from the defaults and an old one from its saved settings. Over those come the
/// config file, then the flags, then --set. A new run's recipe is scaled, before the flags, to
/// `cores`, or if that is 0 to its threads.
RunSetup set_up_run(const Arguments& arguments, int cores = 0);

/// The settings that `selfplay` plays with: those of the model's run, under the same flags.
Settings selfplay_settings(const Model& model, const Arguments& arguments);

}  // namespace kingmaker

// Works out which run the command line means, and with what settings.
#pragma once

#include <optional>

#include "app/command.hpp"
#include "engine/files.hpp"
#include "engine/rules.hpp"
#include "train/plan.hpp"
#include "train/settings.hpp"

namespace kingmaker {

struct RunSetup {
  SharedRules rules;
  Settings settings;
  Path folder;
  std::optional<Budget> budget;  ///< Present if the user asked for a length.
};

/// The built-in defaults, then those of configs/GAME.toml, then those of the variant's config.
Settings default_settings(const GameInfo& game);

/// A new run starts from the defaults and an old one from its saved settings. Over those come the
/// config file, then the flags, then --set.
RunSetup set_up_run(const Arguments& arguments);

}  // namespace kingmaker

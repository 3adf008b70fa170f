#pragma once

#include "engine/rules.hpp"

namespace kingmaker {

/// The rules with endgame tables from the user's cache folder, built with a display of progress if
/// need be. Null for a game that has none.
SharedRules rules_with_tables(const Rules& rules, int pieces, bool build_large = false);

/// $KINGMAKER_CACHE, else $XDG_CACHE_HOME/kingmaker, else ~/.cache/kingmaker.
Path cache_folder();

}  // namespace kingmaker

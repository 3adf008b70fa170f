#include "app/tables.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "app/console.hpp"

namespace kingmaker {

Path cache_folder() {
  for (const auto& [variable, below] : {std::pair{"KINGMAKER_CACHE", ""},
                                        {"XDG_CACHE_HOME", "kingmaker"},
                                        {"HOME", ".cache/kingmaker"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return Path(value) / below;
  }
  return ".kingmaker-cache";
}

SharedRules rules_with_tables(const Rules& rules, int pieces, bool build_large) {
  ProgressLine progress;
  const auto on_progress = [&](double share) {
    progress.show(
        fmt::format("Building the {}-piece endgame tables: {:.0f}%", pieces, 100 * share));
  };
  return rules.with_tables({pieces, cache_folder(), build_large, on_progress, print_warning});
}

}  // namespace kingmaker

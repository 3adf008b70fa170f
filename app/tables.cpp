#include "app/tables.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <map>
#include <mutex>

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
  // Mapping checks every byte, so a process does it once however many players use the tables.
  static std::mutex mutex;
  static std::map<std::pair<std::string, int>, SharedRules> loaded;
  const std::scoped_lock lock(mutex);
  SharedRules& informed = loaded[{rules.info().label(), pieces}];
  if (informed) return informed;
  ProgressLine progress;
  const auto on_progress = [&](double share) {
    progress.show(
        fmt::format("Building the {}-piece endgame tables: {:.0f}%", pieces, 100 * share));
  };
  return informed =
             rules.with_tables({pieces, cache_folder(), build_large, on_progress, print_warning});
}

}  // namespace kingmaker

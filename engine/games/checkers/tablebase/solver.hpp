#pragma once

#include <functional>
#include <vector>

#include "engine/games/checkers/tablebase/index.hpp"

namespace kingmaker::checkers {

/// Works out every entry from the rules by retrograde analysis, on the threads of the current TBB
/// arena. `on_progress` is told the share that is done.
std::vector<TableEntry> solve_endings(const TableIndex& index,
                                      const std::function<void(double)>& on_progress);

}  // namespace kingmaker::checkers

#pragma once

#include <functional>
#include <vector>

#include "engine/games/draughts/tablebase/index.hpp"

namespace kingmaker::draughts {

/// Works out every entry from the rules by retrograde analysis, on the threads of the current TBB
/// arena. `on_progress` is told the share that is done.
std::vector<TableEntry> solve_endings(const Variant& variant, const TableIndex& index,
                                      const std::function<void(double)>& on_progress);

}  // namespace kingmaker::draughts

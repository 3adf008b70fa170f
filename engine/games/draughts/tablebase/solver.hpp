#pragma once

#include <functional>
#include <vector>

#include "engine/games/draughts/tablebase/balance.hpp"
#include "engine/games/draughts/tablebase/entry.hpp"

namespace kingmaker::draughts {

/// Looks up a position that a capture or a crowning leads to. Many threads call it at once.
using Solved = std::function<Entry(const Position&)>;

/// Works out every entry from the rules by retrograde analysis, on the threads of the current TBB
/// arena. `on_progress` is told the share that is done.
std::vector<Entry> solve_balance(const Variant& variant, const Balance& balance,
                                 const Solved& solved,
                                 const std::function<void(double)>& on_progress);

}  // namespace kingmaker::draughts

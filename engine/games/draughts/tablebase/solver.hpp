#pragma once

#include <functional>
#include <span>
#include <vector>

#include "engine/games/draughts/tablebase/balance.hpp"

namespace kingmaker::draughts {

/// Looks up a position that a capture or a crowning leads to. Many threads call it at once.
using Solved = std::function<Entry(const Position&)>;

/// Is told the share of some work that is done.
using Progress = std::function<void(double)>;

/// Works out every entry from the rules by retrograde analysis, on the threads of the current TBB
/// arena.
std::vector<Entry> solve_balance(const Variant& variant, const Balance& balance,
                                 const Solved& solved, const Progress& on_progress);

/// Calls `solve` with each of some balances, which are in the order of balances_of(). Those that do
/// not depend on each other go side by side, as far as there are threads and memory for it. The
/// progress counts `done` positions as solved before.
void in_solving_order(std::span<const Balance> balances,
                      const std::function<void(const Balance&, const Progress&)>& solve,
                      const Progress& on_progress, double done = 0);

}  // namespace kingmaker::draughts

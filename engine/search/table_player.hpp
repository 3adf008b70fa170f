#pragma once

#include <memory>

#include "engine/rules.hpp"

namespace kingmaker {

/// The move that wins soonest or loses latest by the board's verdicts, or else keeps the draw.
/// The board's own verdict must be known.
int best_known_move(Board& board, const std::vector<int>& excluded = {});

/// Plays a decided ending straight from the tables of `rules`, and leaves the rest to `searcher`.
/// A search sees only that every winning move wins, and may never make progress.
std::unique_ptr<Player> make_table_player(SharedRules rules, std::unique_ptr<Player> searcher);

}  // namespace kingmaker

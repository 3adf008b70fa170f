#pragma once

#include <memory>

#include "engine/rules.hpp"

namespace kingmaker {

/// Tree search on a network, or on random playouts if `network` is null.
std::unique_ptr<Player> make_tree_player(const Rules& rules, std::unique_ptr<Evaluator> network,
                                         const TreeSettings& settings = {});
/// The same on several threads, each of which evaluates up to `batch` leaves at once.
std::unique_ptr<Player> make_batched_tree_player(const Rules& rules, const EvaluatorSource& network,
                                                 const TreeSettings& settings, int threads,
                                                 int batch);

/// Tree search on the game's score, or else on playouts. A depth of d is 8 x 2^d simulations.
std::unique_ptr<Player> make_tree_baseline(const Rules& rules);

/// Chances on the scale of Thought::score.
int score_for_mover(const Value& value, const Board& board);

}  // namespace kingmaker

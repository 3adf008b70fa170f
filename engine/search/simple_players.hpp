// The players that need no template: they work through Board and TreeSearch.
#pragma once

#include <memory>

#include "engine/rules.hpp"

namespace kingmaker {

/// Plays uniformly at random.
std::unique_ptr<Player> make_random_player();
/// Plays the move with the best hand-written score one ply on, breaking ties at random.
std::unique_ptr<Player> make_greedy_player();
/// Plays the network's most likely move, with no search.
std::unique_ptr<Player> make_policy_player(std::unique_ptr<Evaluator> network);
/// Tree search on a network, or on random playouts if `network` is null.
std::unique_ptr<Player> make_tree_player(const Rules& rules, std::unique_ptr<Evaluator> network,
                                         const TreeSettings& settings = {});
/// The same on several threads, each of which evaluates up to `batch` leaves at once.
std::unique_ptr<Player> make_batched_tree_player(const Rules& rules, const EvaluatorSource& network,
                                                 const TreeSettings& settings, int threads,
                                                 int batch);

/// Chances on the scale of Thought::score.
int score_for_mover(const Value& value, const Board& board);

}  // namespace kingmaker

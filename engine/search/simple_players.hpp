// The players that do not search. With mcts_player.hpp these are all that need no template.
#pragma once

#include <memory>

#include "engine/search/mcts_player.hpp"

namespace kingmaker {

/// Plays uniformly at random.
std::unique_ptr<Player> make_random_player();
/// Plays the move with the best hand-written score one ply on, breaking ties at random.
std::unique_ptr<Player> make_greedy_player();
/// Plays the network's most likely move, with no search. With a temperature it samples one.
std::unique_ptr<Player> make_policy_player(std::unique_ptr<Evaluator> network,
                                           float temperature = 0);

}  // namespace kingmaker

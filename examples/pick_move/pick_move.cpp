// Loads a model and picks a move, without LibTorch. Usage: pick_move MODEL [POSITION]
#include <iostream>

#include "engine/catalog.hpp"
#include "engine/search/simple_players.hpp"
#include "nn/native.hpp"

int main(int count, char** words) try {
  using namespace kingmaker;
  if (count < 2) throw std::invalid_argument("usage: pick_move MODEL [POSITION]");

  // A model names its game and variant.
  const Model model = load_model(words[1]);
  const SharedRules rules = make_rules(model.game, model.rules);
  require_fit(model, rules->info());

  const auto board = count > 2 ? rules->board(words[2]) : rules->start();
  if (board->outcome().finished()) throw std::invalid_argument("the game is over");

  // A network makes an evaluator for each thread that needs one.
  const EvaluatorSource network = native_network(model);
  const auto player = make_tree_player(*rules, network());
  const Thought thought = player->think(*board, {.nodes = 10'000});
  std::cout << board->move_text(thought.move) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

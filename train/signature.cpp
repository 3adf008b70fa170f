#include "train/signature.hpp"

#include "arena/openings.hpp"
#include "engine/search/simple_players.hpp"
#include "io/error.hpp"
#include "nn/native.hpp"
#include "train/trainer.hpp"

namespace kingmaker {
namespace {

/// A tree search always spends its simulations, so the plies of its lines are counted with them.
uint64_t nodes_of(const Rules& rules, Player& player, const Limits& limits) {
  constexpr int kOpenings = 8;
  uint64_t nodes = 0;
  for (const Opening& opening : generate_openings(rules, kOpenings)) {
    player.new_game(1);
    const Thought thought = player.think(*opening.board(rules), limits);
    nodes += thought.nodes + thought.line.size();
  }
  return nodes;
}

Model tiny_run(const SharedRules& rules, Settings settings) {
  settings.games = 96;
  settings.threads = 1;
  settings.device = "cpu";
  settings.round_games = 16;
  settings.learner.batch = 128;
  settings.probe.share = 0;
  const TemporaryFolder folder;
  Trainer(rules, settings, folder.path(), std::nullopt).train(false);
  return load_model(RunFolder(folder.path()).model());
}

}  // namespace

std::string signature_of(const SharedRules& rules, const Settings& recipe) {
  const GameInfo& game = rules->info();
  const EvaluatorSource network = native_network(untrained_model(game, recipe.network, 1));
  const Limits deep{.depth = game.ladder_depths.back()};
  return fmt::format(
      "baseline={} alphabeta={} mcts={} run={}", nodes_of(*rules, *rules->baseline({}), deep),
      game.seats() == 2 ? nodes_of(*rules, *rules->alpha_beta(network, {}), deep) : 0,
      nodes_of(*rules, *make_tree_player(*rules, network()), {.nodes = 2000}),
      tiny_run(rules, recipe).fingerprint());
}

}  // namespace kingmaker

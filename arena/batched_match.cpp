#include "arena/batched_match.hpp"

#include <algorithm>

namespace kingmaker {
namespace {

/// A game that pauses whenever it needs the network.
struct PausingGame {
  std::unique_ptr<Board> board;
  std::unique_ptr<TreeSearch> tree;
  int seat;
  bool searching = false;

  /// Plays on, and returns true once it waits for `query`.
  bool advance(Query& query, const TreeSettings& search, Player& opponent, const Limits& limits) {
    while (!board->outcome().finished() && !limits.stopped()) {
      if (board->move_count() == 1) {
        board->play(0);
      } else if (board->mover() != seat) {
        opponent.new_game(board->key());
        board->play(opponent.think(*board, limits).move);
      } else {
        if (!std::exchange(searching, true)) tree->begin(*board, search, 0);
        if (tree->next_leaf(query)) return true;
        searching = false;
        board->play(tree->report().best);
      }
    }
    return false;
  }
};

}  // namespace

MatchResult play_batched_match(const SharedRules& rules, Evaluator& network,
                               const TreeSettings& search, const Entrant& opponent,
                               std::span<const Opening> openings, const std::atomic<bool>& stop) {
  const int seats = rules->info().seats();
  std::vector<PausingGame> games;
  for (const Opening& opening : openings) {
    for (int seat = 0; seat < seats; ++seat)
      games.push_back({opening.board(*rules), rules->tree_search(), seat});
  }
  const std::unique_ptr<Player> player = opponent.make();
  Limits limits = opponent.limits;
  limits.stop = &stop;
  std::vector<Query> queries(games.size());
  std::vector<PausingGame*> waiting;
  do {
    waiting.clear();
    for (PausingGame& game : games) {
      if (game.advance(queries[waiting.size()], search, *player, limits)) waiting.push_back(&game);
    }
    if (!waiting.empty()) network.evaluate(std::span(queries).first(waiting.size()));
    for (size_t row = 0; row < waiting.size(); ++row) waiting[row]->tree->receive(queries[row]);
  } while (!waiting.empty());

  MatchResult result{.entrants = std::vector<EntrantTally>(seats), .sets = {}};
  for (size_t first = 0; first < games.size(); first += seats) {
    const std::span<const PausingGame> set = std::span(games).subspan(first, seats);
    const auto is_over = [](const PausingGame& game) { return game.board->outcome().finished(); };
    if (!std::ranges::all_of(set, is_over)) continue;
    double& score = result.sets.emplace_back();
    for (const PausingGame& game : set) {
      const Outcome outcome = game.board->outcome();
      score += Value::of(outcome).share(game.seat, seats) / seats;
      result.draws += outcome.drawn() ? 1 : 0;
      if (outcome.decisive())
        ++result.entrants[(outcome.winner() + seats - game.seat) % seats].wins;
      ++result.games;
    }
  }
  return result;
}

}  // namespace kingmaker

#include "engine/search/simple_players.hpp"

#include <algorithm>
#include <utility>

#include "engine/random.hpp"
#include "engine/search/player.hpp"

namespace kingmaker {
namespace {

class RandomPlayer final : public Player {
 public:
  void new_game(uint64_t seed) override { random_ = Random(seed); }

  Thought think(const Board& board, const Limits& limits) override {
    const int move = best_move(board, limits.excluded, [&](int) { return random_.uniform(); });
    return {.move = move, .line = {move}};
  }

 private:
  Random random_;
};

class GreedyPlayer final : public Player {
 public:
  void new_game(uint64_t seed) override { random_ = Random(seed); }

  Thought think(const Board& board, const Limits& limits) override {
    const auto scratch = board.clone();
    const int seat = board.mover();
    const int move = best_move(board, limits.excluded, [&](int candidate) {
      scratch->play(candidate);
      const Outcome outcome = scratch->outcome();
      int score = outcome.finished() ? 0 : scratch->score(seat);
      if (outcome.decisive()) score = outcome.won_by(seat) ? kWinScore : -kWinScore;
      scratch->undo();
      return score + static_cast<double>(random_.uniform());
    });
    return {.move = move,
            .depth = 1,
            .nodes = static_cast<uint64_t>(board.move_count()),
            .line = {move}};
  }

 private:
  Random random_;
};

class PolicyPlayer final : public Player {
 public:
  PolicyPlayer(std::unique_ptr<Evaluator> network, float temperature)
      : network_(std::move(network)), temperature_(temperature) {}

  void new_game(uint64_t seed) override { random_ = Random(seed); }

  Thought think(const Board& board, const Limits& limits) override {
    board.describe(query_);
    network_->evaluate({&query_, 1});
    const int move = board.by_chance() ? 0 : best_move(board, limits.excluded, [&](int index) {
      return query_.logits[index] + temperature_ * random_.gumbel();
    });
    const Value value = query_.value.rotated(board.mover(), board.info().seats());
    return {.move = move,
            .value = value,
            .score = score_for_mover(value, board),
            .nodes = 1,
            .line = {move},
            .learned = true};
  }

 private:
  std::unique_ptr<Evaluator> network_;
  float temperature_;
  Random random_;
  Query query_;
};

}  // namespace

std::unique_ptr<Player> make_random_player() { return std::make_unique<RandomPlayer>(); }

std::unique_ptr<Player> make_greedy_player() { return std::make_unique<GreedyPlayer>(); }

std::unique_ptr<Player> make_policy_player(std::unique_ptr<Evaluator> network, float temperature) {
  return std::make_unique<PolicyPlayer>(std::move(network), temperature);
}

}  // namespace kingmaker

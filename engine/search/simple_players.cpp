#include "engine/search/simple_players.hpp"

#include <algorithm>
#include <utility>

#include "engine/random.hpp"
#include "engine/search/score.hpp"
#include "io/stopwatch.hpp"

namespace kingmaker {
namespace {

int score_for_mover(const Value& value, const Board& board) {
  const int seats = board.info().seats();
  return static_cast<int>(100 * log_odds(value.rotated(seats - board.mover(), seats)));
}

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
  explicit PolicyPlayer(std::unique_ptr<Evaluator> network) : network_(std::move(network)) {}

  void new_game(uint64_t /*seed*/) override {}

  Thought think(const Board& board, const Limits& limits) override {
    board.describe(query_);
    network_->evaluate({&query_, 1});
    const int move =
        best_move(board, limits.excluded, [&](int index) { return query_.logits[index]; });
    const Value value = query_.value.rotated(board.mover(), board.info().seats());
    return {move, value, score_for_mover(value, board), 0, 1, {move}};
  }

 private:
  std::unique_ptr<Evaluator> network_;
  Query query_;
};

class TreePlayer final : public Player {
 public:
  TreePlayer(const Rules& rules, std::unique_ptr<Evaluator> network, TreeSettings settings)
      : tree_(rules.tree_search()), network_(std::move(network)), settings_(std::move(settings)) {}

  void new_game(uint64_t seed) override { random_ = Random(seed); }

  Thought think(const Board& board, const Limits& limits) override {
    if (board.move_count() == 1 && !limits.analyse) return {.line = {0}};
    constexpr uint64_t kSlice = 8;             // simulations between looks at the clock
    constexpr uint64_t kMost = 2'000'000'000;  // that a count of visits can hold
    uint64_t left = limits.nodes > 0 ? std::min(limits.nodes, kMost) : kMost;
    settings_.simulations = std::min(left, kSlice);
    settings_.excluded = limits.excluded;
    left -= settings_.simulations;
    const Stopwatch clock;
    double next_report = 0.05;
    tree_->begin(board, settings_, random_.bits());
    for (answer_leaves(); left > 0 && tree_->extend(std::min(left, kSlice)); answer_leaves()) {
      left -= std::min(left, kSlice);
      if (limits.stopped() || (limits.seconds > 0 && clock.seconds() >= limits.seconds)) break;
      if (limits.on_progress && clock.seconds() >= next_report) {
        limits.on_progress(conclusion(board));
        next_report *= 2;
      }
    }
    return conclusion(board);
  }

 private:
  void answer_leaves() {
    while (tree_->next_leaf(query_)) {
      if (network_) {
        network_->evaluate({&query_, 1});
      } else {
        tree_->play_out(query_);
      }
      tree_->receive(query_);
    }
  }

  Thought conclusion(const Board& board) {
    const TreeReport& report = tree_->report();
    const std::vector<int> line = tree_->line(report.best);
    return {report.best,
            report.value,
            score_for_mover(report.value, board),
            static_cast<int>(line.size()),
            report.simulations,
            line};
  }

  std::unique_ptr<TreeSearch> tree_;
  std::unique_ptr<Evaluator> network_;
  TreeSettings settings_;
  Random random_;
  Query query_;
};

}  // namespace

std::unique_ptr<Player> make_random_player() { return std::make_unique<RandomPlayer>(); }

std::unique_ptr<Player> make_greedy_player() { return std::make_unique<GreedyPlayer>(); }

std::unique_ptr<Player> make_policy_player(std::unique_ptr<Evaluator> network) {
  return std::make_unique<PolicyPlayer>(std::move(network));
}

std::unique_ptr<Player> make_tree_player(const Rules& rules, std::unique_ptr<Evaluator> network,
                                         const TreeSettings& settings) {
  return std::make_unique<TreePlayer>(rules, std::move(network), settings);
}

}  // namespace kingmaker

// The two evaluations that alpha-beta runs on.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <span>
#include <utility>

#include "engine/board_of.hpp"
#include "engine/search/score.hpp"

namespace kingmaker {

/// What a network says of a position with moves to order.
struct NetworkEval {
  int score = 0;                    ///< For the mover.
  std::span<const float> logits{};  ///< Valid until the judge is next asked.
  /// The spread of the result, over the most that its expectation allows: 0 for a sure draw, and 1
  /// where a draw is out of the question.
  float sharpness = 1;
};

/// The game's hand-written evaluation.
template <Game G>
class HandJudge {
 public:
  static constexpr bool kHasPolicy = false;

  explicit HandJudge(G game) : game_(std::move(game)) {}

  int score(const typename G::Position& position, int seat) const {
    return game_.score(position, seat);
  }

  /// A rough reading of a score as chances: it has no more to go on.
  Value value(const BoardOf<G>& root, const std::vector<int>& /*line*/, int score) const {
    const auto chance = [](int lead) {
      return 1 / (1 + std::exp(static_cast<float>(60 - lead) / 40));
    };
    const int seats = root.info().seats();
    Value value;
    std::fill_n(value.win.begin(), seats, chance(-score) / static_cast<float>(seats - 1));
    value.win[root.mover()] = chance(score);
    value.draw = std::max(0.0F, 1 - chance(score) - chance(-score));
    return value;
  }

 private:
  G game_;
};

/// A network, for two seats. Its score is 100 x the log-odds of the expected result.
template <Game G>
class NetworkJudge {
 public:
  static constexpr bool kHasPolicy = true;
  using Position = typename G::Position;

  NetworkJudge(G game, std::unique_ptr<Evaluator> network)
      : game_(std::move(game)), network_(std::move(network)) {}

  NetworkEval evaluate(const Position& position, const MoveList<G>& moves) {
    fill_query(game_, position, moves, query_);
    Value& value = query_.value;
    value.draw = 0;  // an evaluator need not fill it in
    const auto score = static_cast<int>(100 * network_->evaluate_odds(query_));
    const float most = (2 * value.win[0] + value.draw) * (2 * value.win[1] + value.draw) + 1e-9F;
    return {score,
            {query_.logits.data(), static_cast<size_t>(moves.size())},
            std::sqrt(std::max(0.0F, 1 - value.draw / most))};
  }

  /// The chances that fit `score`. A score leaves room for only so many draws, and the share of
  /// that room that they take is the mean over the positions of the expected line. Any one of them
  /// may be in the middle of an exchange, or of a kind that the network has never met.
  Value value(BoardOf<G> board, const std::vector<int>& line, int score) {
    const int seat = board.mover();
    float sum = 0;
    float count = 0;
    for (size_t ply = 0; ply <= line.size() && board.move_count() > 0; ++ply) {
      const Outcome known = board.verdict().outcome;
      if (known.drawn() && ply == 0) return chances(score, seat, 1);
      if (ply == 0 || (board.move_count() > 1 && !board.must_capture() && !known.decisive())) {
        sum += known.drawn() ? 1 : drawishness(board.position());
        ++count;
      }
      if (ply < line.size()) board.play(line[ply]);
    }
    return chances(score, seat, sum / count);
  }

 private:
  float drawishness(const Position& position) {
    fill_query(game_, position, {}, query_);
    network_->evaluate({&query_, 1});
    const Value& value = query_.value;
    return value.draw / (value.draw + 2 * std::min(value.win[0], value.win[1]) + 1e-9F);
  }

  static Value chances(int score, int seat, float drawishness) {
    const float expected = 1 / (1 + std::exp(static_cast<float>(-score) / 100));
    Value value;
    value.draw = drawishness * 2 * std::min(expected, 1 - expected);
    value.win[seat] = expected - value.draw / 2;
    value.win[1 - seat] = 1 - expected - value.draw / 2;
    return value;
  }

  G game_;
  std::unique_ptr<Evaluator> network_;
  Query query_;
};

}  // namespace kingmaker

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
struct Advice {
  int score = 0;                    ///< For the mover.
  std::span<const float> logits{};  ///< Valid until the judge is next asked.
};

/// The game's hand-written evaluation.
template <Game G>
class HandJudge {
 public:
  static constexpr bool kHasPolicy = false;

  explicit HandJudge(G game) : game_(std::move(game)) {}

  int score(const typename G::Position& position, uint64_t /*key*/, int seat) const {
    return game_.score(position, seat);
  }

  /// A rough reading of a score as chances: it has no more to go on.
  Value value(const typename G::Position& /*leaf*/, int score, int seat, int seats) const {
    const auto chance = [](int lead) {
      return 1 / (1 + std::exp(static_cast<float>(60 - lead) / 40));
    };
    Value value;
    std::fill_n(value.win.begin(), seats, chance(-score) / static_cast<float>(seats - 1));
    value.win[seat] = chance(score);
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

  /// Iterative deepening meets the same leaves again and again, so their scores are cached.
  int score(const Position& position, uint64_t key, int seat) {
    CachedScore& cached = cache_[key % kCacheSize];
    const auto check = static_cast<uint32_t>(key >> 32) | 1;
    if (cached.check != check) cached = {check, advise(position, {}).score};
    return game_.mover(position) == seat ? cached.score : -cached.score;
  }

  Advice advise(const Position& position, const MoveList<G>& moves) {
    fill_query(game_, position, moves, query_);
    const auto score = static_cast<int>(100 * network_->evaluate_odds(query_));
    return {score, {query_.logits.data(), static_cast<size_t>(moves.size())}};
  }

  /// The chances that fit `score`, with the share of draws that the network sees at the end of
  /// the expected line.
  Value value(const Position& leaf, int score, int seat, int /*seats*/) {
    fill_query(game_, leaf, {}, query_);
    network_->evaluate({&query_, 1});
    const float expected = 1 / (1 + std::exp(static_cast<float>(-score) / 100));
    Value value;
    value.draw = std::min(query_.value.draw, 2 * std::min(expected, 1 - expected));
    value.win[seat] = expected - value.draw / 2;
    value.win[1 - seat] = 1 - expected - value.draw / 2;
    return value;
  }

 private:
  struct CachedScore {
    uint32_t check = 0;
    int score = 0;
  };
  static constexpr size_t kCacheSize = 1 << 15;

  G game_;
  std::unique_ptr<Evaluator> network_;
  std::vector<CachedScore> cache_{kCacheSize};
  Query query_;
};

}  // namespace kingmaker

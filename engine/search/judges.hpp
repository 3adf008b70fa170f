// The two evaluations that alpha-beta runs on.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "engine/board_of.hpp"
#include "engine/search/player.hpp"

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

/// What a network said of a position, in half a cache line.
struct alignas(32) CachedEval {
  static constexpr int kFullSharpness = 255;
  /// A move's policy gap is how far its logit is below the best, counted in these parts of a unit.
  static constexpr int kGapUnit = 16;

  uint32_t check = 0;
  int16_t score = 0;
  uint8_t sharpness = 0;
  bool has_gaps = false;
  std::array<uint8_t, 24> policy_gaps{};
};

/// One thread's cache of a judge's evaluations, since iterative deepening meets the same positions
/// again and again. What it returns is valid until it is next asked.
template <Game G, class Judge>
class EvalCache {
 public:
  using Position = typename G::Position;

  void prefetch(uint64_t key) const { __builtin_prefetch(&slots_[key % kSlots]); }

  /// If the judge has to be asked, it is asked about `moves` too, which may be none.
  const CachedEval& of(Judge& judge, const Position& position, uint64_t key,
                       const MoveList<G>& moves) {
    CachedEval& slot = slots_[key % kSlots];
    if (slot.check != check_of(key)) ask(judge, position, key, moves);
    return slot;
  }

  /// One for each move.
  const uint8_t* policy_gaps(Judge& judge, const Position& position, uint64_t key,
                             const MoveList<G>& moves) {
    const CachedEval& slot = slots_[key % kSlots];
    const bool known =
        fits(moves) ? slot.check == check_of(key) && slot.has_gaps : overflow_key_ == key;
    if (!known) ask(judge, position, key, moves);
    return fits(moves) ? slot.policy_gaps.data() : overflow_.data();
  }

 private:
  static constexpr size_t kSlots = 1 << 15;
  static constexpr int kMostScore = kMaxEstimate / 2;  // so that no rounding makes it a proof

  static uint32_t check_of(uint64_t key) { return static_cast<uint32_t>(key >> 32) | 1; }
  static bool fits(const MoveList<G>& moves) {
    return moves.size() <= std::ssize(CachedEval().policy_gaps);
  }

  void ask(Judge& judge, const Position& position, uint64_t key, const MoveList<G>& moves) {
    const NetworkEval eval = judge.evaluate(position, moves);
    CachedEval& slot = slots_[key % kSlots];
    slot.check = check_of(key);
    slot.score = static_cast<int16_t>(std::clamp(eval.score, -kMostScore, kMostScore));
    slot.sharpness = static_cast<uint8_t>(eval.sharpness * CachedEval::kFullSharpness);
    slot.has_gaps = !moves.empty() && fits(moves);
    if (moves.empty()) return;
    if (!fits(moves)) overflow_key_ = key;
    uint8_t* gap = fits(moves) ? slot.policy_gaps.data() : overflow_.data();
    float top = eval.logits[0];
    for (const float logit : eval.logits) top = std::max(top, logit);
    for (const float logit : eval.logits)
      *gap++ = static_cast<uint8_t>(std::min(255.0F, (top - logit) * CachedEval::kGapUnit + 0.5F));
  }

  std::vector<CachedEval> slots_{kSlots};
  // The last position that had more moves than a slot holds.
  uint64_t overflow_key_ = 0;
  std::array<uint8_t, G::kMoveCapacity> overflow_{};
};

}  // namespace kingmaker

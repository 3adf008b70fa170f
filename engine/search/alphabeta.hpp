#pragma once

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "engine/board_of.hpp"
#include "engine/search/claims.hpp"
#include "engine/search/judges.hpp"
#include "engine/search/player.hpp"
#include "engine/search/pruning.hpp"
#include "engine/search/repetition.hpp"
#include "engine/search/score.hpp"
#include "engine/search/transposition.hpp"
#include "io/stopwatch.hpp"

namespace kingmaker {

/// One thread's principal variation search. There are two sides, the seat at the root and all the
/// others together, and a score changes sign only when the turn passes from one to the other.
template <Game G, class Judge>
class AlphaBeta {
 public:
  using Position = typename G::Position;

  /// `claims` is null for a thread that searches alone.
  AlphaBeta(G game, Judge judge, TranspositionTable& table, Claims* claims,
            const SearchParameters& parameters = {})
      : game_(std::move(game)),
        judge_(std::move(judge)),
        table_(&table),
        claims_(claims),
        pruning_(parameters) {}

  /// `limits` must outlive the search.
  void begin(const BoardOf<G>& board, const Limits& limits) {
    limits_ = &limits;
    clock_ = {};
    root_ = board.position();
    seat_ = board.mover();
    // With more than two seats a position's score depends on whom the others play against.
    seat_key_ = board.info().seats() > 2 ? scramble(seat_ + 1) : 0;
    // A stated depth means that every line is followed that far.
    selective_ = limits.depth == 0;
    board.recent_keys(keys_);
    keys_.pop_back();
    history_.fill(0);
    nodes_ = 0;
    aborted_ = false;
    best_line_.clear();
  }

  /// Searches the root to `depth`. If it is aborted the score means nothing, but line() is still
  /// the best found so far.
  int search_root(int depth, int alpha, int beta) { return search(root_, depth, alpha, beta, 0); }

  bool aborted() const { return aborted_; }
  uint64_t nodes() const { return nodes_; }
  const std::vector<int>& line() const { return best_line_; }
  int line_score() const { return best_score_; }
  Judge& judge() { return judge_; }

 private:
  using Entry = TranspositionTable::Entry;
  static constexpr int kNoMove = TranspositionTable::kNoMove;
  static constexpr int kHistorySize = 4096;
  static constexpr int kHistoryLimit = 1 << 12;

  struct Ranked {
    int merit;
    int move;
    int doubt;  // how far its logit is below the best, in thousandths
  };
  using Ranking = FixedList<Ranked, G::kMoveCapacity>;

  bool ours(const Position& position) const { return game_.mover(position) == seat_; }

  /// Fading with the plies since any progress makes the side that is ahead get on with it.
  int faded(const Position& position, int score) const {
    return std::clamp(score, -kMaxEstimate, kMaxEstimate) *
           (256 - std::min(quiet_plies(game_, position), 128)) / 256;
  }

  int estimate(const Position& position, uint64_t key) {
    const int score = judge_.score(position, key, seat_);
    return faded(position, ours(position) ? score : -score);
  }

  int score_of(Outcome outcome, const Position& position, int magnitude) const {
    if (outcome.drawn()) return 0;
    return outcome.won_by(seat_) == ours(position) ? magnitude : -magnitude;
  }

  void count_node() {
    ++nodes_;
    if (best_line_.empty()) return;  // there has to be a move to play
    if (limits_->nodes > 0 && nodes_ >= limits_->nodes) aborted_ = true;
    if (nodes_ % 64 == 0 &&
        (limits_->stopped() || (limits_->seconds > 0 && clock_.seconds() >= limits_->seconds))) {
      aborted_ = true;
    }
  }

  int search_child(const Position& parent, const Position& child, int depth, int alpha, int beta,
                   int ply) {
    return ours(parent) == ours(child) ? search(child, depth, alpha, beta, ply + 1)
                                       : -search(child, depth, -beta, -alpha, ply + 1);
  }

  /// At depth 0 and below only captures go on, and at exactly 0 the answers to a threat.
  int search(const Position& position, int depth, int alpha, int beta, int ply) {
    count_node();
    lines_[ply].clear();
    const uint64_t key = game_.key(position);
    if (depth > 0) table_->prefetch(key ^ seat_key_);
    MoveList<G> moves;
    game_.generate(position, moves);
    if (ply > 0) {
      const Outcome outcome = game_.outcome(position, !moves.empty());
      if (outcome.finished()) return score_of(outcome, position, kWinScore - ply);
      if (repeats(keys_, key, quiet_plies(game_, position))) return 0;
      const Verdict known = verdict(game_, position);
      if (known.outcome.finished()) {
        return score_of(known.outcome, position, kVerdictScore - ply - known.plies);
      }
      const bool unsettled =
          depth > 0 || must_capture(game_, position) || (depth == 0 && threatened(game_, position));
      if (!unsettled || ply >= kMaxSearchPly - 1) return estimate(position, key);
    }

    int first = ply == 0 && !best_line_.empty() ? best_line_[0] : kNoMove;
    if (depth > 0 && ply > 0 && moves.size() > 1) {
      if (const auto entry = table_->find(key ^ seat_key_, ply)) {
        if (beta - alpha == 1 && entry->depth >= depth && entry->settles(alpha, beta)) {
          return entry->score;
        }
        first = entry->move;
      }
    }
    Advice advice;
    if constexpr (Judge::kHasPolicy) {
      if (depth > 0 && moves.size() > 1) advice = judge_.advise(position, moves);
      if (!advice.logits.empty() && beta - alpha == 1 && !is_proven(beta) &&
          !must_capture(game_, position)) {
        // A network sees short tactics by itself, so a score far from the window is believed:
        // outright if it is high, and by searching less if it is low.
        const int score = faded(position, advice.score);
        if (score >= beta + pruning_.cut_margin(depth)) return score;
        if (score <= beta - pruning_.drop_margin(depth) && --depth == 0) return score;
      }
    }
    keys_.push_back(key);
    Ranking ranking;
    rank(position, moves, first, advice.logits, ply, ranking);
    const Entry result = search_moves(position, moves, ranking, depth, alpha, beta, ply);
    keys_.pop_back();
    if (depth > 0 && ply > 0 && moves.size() > 1 && !aborted_) {
      table_->store(key ^ seat_key_, ply, result);
    }
    return result.score;
  }

  Entry search_moves(const Position& position, const MoveList<G>& moves, Ranking& ranking,
                     int depth, int alpha, int beta, int ply) {
    const bool capture = must_capture(game_, position);
    const int next_depth = moves.size() == 1 || (capture && depth <= 0) ? depth : depth - 1;
    Entry best{-kInfiniteScore, depth, kNoMove, TranspositionTable::kUpper};
    for (int tried = 0; tried < ranking.size(); ++tried) {
      const bool shared = claims_ != nullptr && tried > 0 && depth >= Claims::kLeastDepth;
      do {
        std::swap(ranking[tried],
                  *std::max_element(ranking.begin() + tried, ranking.end(),
                                    [](Ranked a, Ranked b) { return a.merit < b.merit; }));
      } while (shared && put_off(position, moves, ranking[tried]));
      const int move = ranking[tried].move;
      const Position child = game_.after(position, moves[move]);
      if (shared) claims_->take(game_.key(child));
      int score = alpha + 1;
      if (tried > 0) {
        const bool reducible = depth > 0 && (!capture || Judge::kHasPolicy);
        const int cut =
            reducible ? std::min(reduction(depth, tried, ranking[tried], ply), next_depth) : 0;
        score = search_child(position, child, next_depth - cut, alpha, alpha + 1, ply);
        if (cut > 0 && score > alpha && !aborted_) {
          score = search_child(position, child, next_depth, alpha, alpha + 1, ply);
        }
      }
      if (score > alpha && (tried == 0 || (score < beta && beta - alpha > 1)) && !aborted_) {
        score = search_child(position, child, next_depth, alpha, beta, ply);
      }
      if (shared) claims_->release(game_.key(child));
      if (aborted_) break;
      best.score = std::max(best.score, score);
      if (score <= alpha) continue;
      best.move = move;
      best.bound = score >= beta ? TranspositionTable::kLower : TranspositionTable::kExact;
      if (ply == 0 || score < beta) extend_line(ply, move, score);
      if (score >= beta) {
        if (depth > 0 && !capture && !Judge::kHasPolicy)
          reward(position, moves, ranking, tried, depth);
        break;
      }
      alpha = score;
    }
    return best;
  }

  /// Sends a move behind all others, once, if another thread is searching it.
  bool put_off(const Position& position, const MoveList<G>& moves, Ranked& move) const {
    constexpr int kLast = -(1 << 30);
    if (move.merit == kLast || !claims_->taken(game_.key(game_.after(position, moves[move.move]))))
      return false;
    move.merit = kLast;
    return true;
  }

  /// How much shallower a late move is tried first.
  int reduction(int depth, int tried, const Ranked& move, int ply) const {
    if constexpr (Judge::kHasPolicy) return pruning_.reduction(depth, move.doubt, ply == 0);
    if (!selective_ || depth < 3 || tried < 2 || ply == 0) return 0;
    return std::min(depth - 2, 1 + (tried >= 5 ? 1 : 0) + (depth >= 8 ? 1 : 0));
  }

  void rank(const Position& position, const MoveList<G>& moves, int first,
            std::span<const float> logits, int ply, Ranking& ranking) {
    const float top = logits.empty() ? 0 : *std::ranges::max_element(logits);
    for (int move = 0; move < moves.size(); ++move) {
      if (ply == 0 && std::ranges::count(limits_->excluded, move) > 0) continue;
      const int merit = logits.empty()
                            ? promise(game_, position, moves[move]) * kHistoryLimit +
                                  history_of(position, moves[move])
                            : static_cast<int>(std::max(logits[move] - top, -100.0F) * 1000);
      ranking.push_back({move == first ? 1 << 30 : merit, move, logits.empty() ? 0 : -merit});
    }
  }

  int& history_of(const Position& position, const typename G::Move& move) {
    const PolicyIndex index = game_.policy_index(position, move);
    return history_[((index.first * 2 + (ours(position) ? 1 : 0)) + index.second * 251) %
                    kHistorySize];
  }

  /// Credits the move that caused a cut-off, at the expense of those tried before it.
  void reward(const Position& position, const MoveList<G>& moves, const Ranking& ranking,
              int winner, int depth) {
    const int bonus = std::min(16 * depth * depth, kHistoryLimit / 4);
    for (int tried = 0; tried <= winner; ++tried) {
      int& record = history_of(position, moves[ranking[tried].move]);
      record += (tried == winner ? bonus : -bonus) - record * bonus / kHistoryLimit;
    }
  }

  void extend_line(int ply, int move, int score) {
    lines_[ply].clear();
    lines_[ply].push_back(static_cast<int16_t>(move));
    for (const int16_t next : lines_[ply + 1]) lines_[ply].push_back(next);
    if (ply > 0) return;
    best_line_.assign(lines_[0].begin(), lines_[0].end());
    best_score_ = score;
  }

  G game_;
  Judge judge_;
  TranspositionTable* table_;
  Claims* claims_;
  Pruning pruning_;
  const Limits* limits_ = nullptr;
  Stopwatch clock_;
  Position root_{};
  int seat_ = 0;
  uint64_t seat_key_ = 0;
  bool selective_ = false;
  bool aborted_ = false;
  uint64_t nodes_ = 0;
  std::vector<uint64_t> keys_;  // of the game so far, then of the path
  std::array<int, kHistorySize> history_{};
  std::array<FixedList<int16_t, kMaxSearchPly>, kMaxSearchPly + 1> lines_;
  std::vector<int> best_line_;
  int best_score_ = 0;
};

}  // namespace kingmaker

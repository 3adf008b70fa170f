#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "engine/search/parameters.hpp"
#include "engine/search/search_thread.hpp"

namespace kingmaker {

/// Principal variation search on an evaluation with no policy, so that it orders moves by their
/// history. It is the baseline's search, and ratings rest on every node that it visits.
template <Game G, class Judge>
class PlainSearch : public SearchThread<G> {
  using Thread = SearchThread<G>;
  using Thread::claims_;
  using Thread::game_;
  using Thread::keys_;
  using Thread::kNoMove;
  using Thread::ours;
  using Thread::table_;
  using typename Thread::Entry;
  using typename Thread::Ranking;

 public:
  using Thread::aborted;
  using typename Thread::Position;

  /// `claims` is null for a thread that searches alone.
  PlainSearch(G game, Judge judge, TranspositionTable& table, Claims* claims,
              const AlphaBetaSettings& settings)
      : Thread(std::move(game), table, claims, settings.oracle.get()), judge_(std::move(judge)) {}

  /// `limits` must outlive the search.
  void begin(const BoardOf<G>& board, const Limits& limits) {
    this->set_root(board, limits);
    // With more than two seats a position's score depends on whom the others play against.
    seat_key_ = board.info().seats() > 2 ? scramble(board.mover() + 1) : 0;
    // A stated depth means that every line is followed that far.
    selective_ = limits.depth == 0;
    history_.fill(0);
  }

  /// Searches the root to `depth`. If it is aborted the score means nothing, but line() is still
  /// the best found so far.
  int search_root(int depth, int alpha, int beta) {
    return search(this->root_, depth, alpha, beta, 0);
  }

  Judge& judge() { return judge_; }

 private:
  static constexpr int kHistorySize = 4096;
  static constexpr int kHistoryLimit = 1 << 12;

  int estimate(const Position& position) {
    const int score = judge_.score(position, this->seat_);
    return this->faded(position, ours(position) ? score : -score);
  }

  int search_child(const Position& parent, const Position& child, int depth, int alpha, int beta,
                   int ply) {
    return ours(parent) == ours(child) ? search(child, depth, alpha, beta, ply + 1)
                                       : -search(child, depth, -beta, -alpha, ply + 1);
  }

  /// At depth 0 and below only captures go on, and at exactly 0 the answers to a threat.
  int search(const Position& position, int depth, int alpha, int beta, int ply) {
    this->enter_node(ply);
    const uint64_t key = game_.key(position);
    if (depth > 0) table_->prefetch(key ^ seat_key_);
    MoveList<G> moves;
    game_.generate(position, moves);
    if (ply > 0) {
      if (const auto known = this->known_score(position, key, !moves.empty(), ply)) return *known;
      const bool unsettled =
          depth > 0 || must_capture(game_, position) || (depth == 0 && threatened(game_, position));
      if (!unsettled || ply >= kMaxSearchPly - 1) return estimate(position);
    }

    int first = this->last_best_move(ply);
    const bool tabled = depth > 0 && ply > 0 && moves.size() > 1;
    if (const auto entry = tabled ? table_->find(key ^ seat_key_, ply) : std::nullopt) {
      if (beta - alpha == 1 && entry->depth >= depth &&
          this->settles(*entry, position, alpha, beta, ply))
        return entry->score;
      first = entry->move;
    }
    Ranking ranking;
    for (int move = 0; move < moves.size(); ++move) {
      if (this->is_excluded(move, ply)) continue;
      const int merit =
          promise(game_, position, moves[move]) * kHistoryLimit + history_of(position, moves[move]);
      ranking.push_back({move == first ? Thread::kFirstMerit : merit, move});
    }
    keys_.push_back(key);
    const Entry result = search_moves(position, moves, ranking, depth, alpha, beta, ply);
    keys_.pop_back();
    if (tabled && !aborted()) table_->store(key ^ seat_key_, ply, result);
    return result.score;
  }

  Entry search_moves(const Position& position, const MoveList<G>& moves, Ranking& ranking,
                     int depth, int alpha, int beta, int ply) {
    const bool capture = must_capture(game_, position);
    const int next_depth = moves.size() == 1 || (capture && depth <= 0) ? depth : depth - 1;
    Entry best{-kInfiniteScore, depth, kNoMove, TranspositionTable::kUpper};
    for (int tried = 0; tried < ranking.size(); ++tried) {
      const bool shared = claims_ != nullptr && tried > 0 && depth >= Claims::kLeastDepth;
      this->pick(position, moves, ranking, tried, shared);
      const int move = ranking[tried].move;
      const Position child = game_.after(position, moves[move]);
      if (shared) claims_->take(game_.key(child));
      int score = alpha + 1;
      if (tried > 0) {
        const int cut = capture ? 0 : reduction(depth, tried, ply);
        score = search_child(position, child, next_depth - cut, alpha, alpha + 1, ply);
        if (cut > 0 && score > alpha && !aborted()) {
          score = search_child(position, child, next_depth, alpha, alpha + 1, ply);
        }
      }
      if (score > alpha && (tried == 0 || (score < beta && beta - alpha > 1)) && !aborted()) {
        score = search_child(position, child, next_depth, alpha, beta, ply);
      }
      if (shared) claims_->release(game_.key(child));
      if (aborted()) break;
      if (!this->record(best, move, score, alpha, beta, ply)) continue;
      if (depth > 0 && !capture) reward(position, moves, ranking, tried, depth);
      break;
    }
    return best;
  }

  /// How much shallower a late move is tried first.
  int reduction(int depth, int tried, int ply) const {
    if (!selective_ || depth < 3 || tried < 2 || ply == 0) return 0;
    return std::min(depth - 2, 1 + (tried >= 5 ? 1 : 0) + (depth >= 8 ? 1 : 0));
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

  Judge judge_;
  uint64_t seat_key_ = 0;
  bool selective_ = false;
  std::array<int, kHistorySize> history_{};
};

}  // namespace kingmaker

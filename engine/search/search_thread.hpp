#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "engine/board_of.hpp"
#include "engine/rules.hpp"
#include "engine/search/player.hpp"
#include "engine/search/transposition.hpp"
#include "io/stopwatch.hpp"

namespace kingmaker {

/// What one thread of either alpha-beta search keeps track of: its limits, its path and its best
/// line. There are two sides, the seat at the root and all the others together, and a score changes
/// sign only when the turn passes from one to the other.
template <Game G>
class SearchThread {
 public:
  using Position = typename G::Position;

  bool aborted() const { return aborted_; }
  uint64_t nodes() const { return nodes_; }
  const std::vector<int>& line() const { return best_line_; }
  int line_score() const { return best_score_; }

 protected:
  using Entry = TranspositionTable::Entry;
  static constexpr int kNoMove = TranspositionTable::kNoMove;
  static constexpr int kFirstMerit = 1 << 30;

  struct Ranked {
    int merit;
    int move;
  };
  using Ranking = FixedList<Ranked, G::kMoveCapacity>;

  SearchThread(G game, TranspositionTable& table, Claims* claims, const Oracle* oracle)
      : game_(std::move(game)),
        table_(&table),
        claims_(claims),
        oracle_(dynamic_cast<const OracleOf<Position>*>(oracle)) {}

  void set_root(const BoardOf<G>& board, const Limits& limits) {
    limits_ = &limits;
    clock_ = {};
    root_ = board.position();
    seat_ = board.mover();
    board.recent_keys(keys_);
    keys_.pop_back();
    nodes_ = 0;
    aborted_ = false;
    best_line_.clear();
  }

  bool ours(const Position& position) const { return game_.mover(position) == seat_; }
  bool is_excluded(int move, int ply) const {
    return ply == 0 && std::ranges::count(limits_->excluded, move) > 0;
  }
  int last_best_move(int ply) const {
    return ply == 0 && !best_line_.empty() ? best_line_[0] : kNoMove;
  }

  /// Fading with the plies since any progress makes the side that is ahead get on with it.
  int faded(const Position& position, int score) const {
    return std::clamp(score, -kMaxEstimate, kMaxEstimate) *
           (256 - std::min(quiet_plies(game_, position), 128)) / 256;
  }

  void enter_node(int ply) {
    ++nodes_;
    lines_[ply].clear();
    if (best_line_.empty()) return;  // there has to be a move to play
    if (limits_->nodes > 0 && nodes_ >= limits_->nodes) aborted_ = true;
    if (nodes_ % 64 == 0 &&
        (limits_->stopped() || (limits_->seconds > 0 && clock_.seconds() >= limits_->seconds))) {
      aborted_ = true;
    }
  }

  /// The score of a position that has ended, repeats or has a verdict.
  std::optional<int> known_score(const Position& position, uint64_t key, bool has_move,
                                 int ply) const {
    const Outcome outcome = game_.outcome(position, has_move);
    if (outcome.finished()) return score_of(outcome, position, kWinScore - ply);
    if (repeats(keys_, key, quiet_plies(game_, position))) return 0;
    const Verdict known = oracle_ != nullptr ? oracle_->probe(position) : verdict(game_, position);
    if (!known.outcome.finished()) return std::nullopt;
    return score_of(known.outcome, position, kVerdictScore - ply - known.plies);
  }

  /// Whether an entry of the table ends the search of a position. The table knows nothing of the
  /// counts towards a draw, so its proof may have had more time than this path leaves.
  bool settles(const Entry& entry, const Position& position, int alpha, int beta, int ply) const {
    const int size = std::abs(entry.score);
    const int plies = (size > kVerdictScore ? kWinScore : kVerdictScore) - size - ply;
    return entry.settles(alpha, beta) &&
           (!is_proven(size) || plies <= longest_proof(game_, position));
  }

  /// Brings the best of the untried moves to `tried`. If the node is `shared` with other threads,
  /// a move that one of them is searching goes behind all others, once.
  void pick(const Position& position, const MoveList<G>& moves, Ranking& ranking, int tried,
            bool shared) const {
    constexpr int kPutOff = 1 << 29;
    while (true) {
      Ranked& next = ranking[tried];
      std::swap(next, *std::max_element(&next, ranking.end(),
                                        [](Ranked a, Ranked b) { return a.merit < b.merit; }));
      if (!shared || next.merit < -kPutOff / 2 ||
          !claims_->taken(game_.key(game_.after(position, moves[next.move]))))
        return;
      next.merit -= kPutOff;
    }
  }

  /// Records a score of a move in `best`. Returns true if it refutes the move before.
  bool record(Entry& best, int move, int score, int& alpha, int beta, int ply) {
    best.score = std::max(best.score, score);
    if (score <= alpha) return false;
    best.move = move;
    best.bound = score >= beta ? TranspositionTable::kLower : TranspositionTable::kExact;
    if (ply == 0 || score < beta) extend_line(ply, move, score);
    alpha = score;
    return score >= beta;
  }

  G game_;
  TranspositionTable* table_;
  Claims* claims_;
  Position root_{};
  int seat_ = 0;
  std::vector<uint64_t> keys_;  // of the game so far, then of the path

 private:
  int score_of(Outcome outcome, const Position& position, int magnitude) const {
    if (outcome.drawn()) return 0;
    return outcome.won_by(seat_) == ours(position) ? magnitude : -magnitude;
  }

  void extend_line(int ply, int move, int score) {
    lines_[ply].clear();
    lines_[ply].push_back(static_cast<int16_t>(move));
    for (const int16_t next : lines_[ply + 1]) lines_[ply].push_back(next);
    if (ply > 0) return;
    best_line_.assign(lines_[0].begin(), lines_[0].end());
    best_score_ = score;
  }

  const OracleOf<Position>* oracle_;
  const Limits* limits_ = nullptr;
  Stopwatch clock_;
  bool aborted_ = false;
  uint64_t nodes_ = 0;
  std::array<FixedList<int16_t, kMaxSearchPly>, kMaxSearchPly + 1> lines_;
  std::vector<int> best_line_;
  int best_score_ = 0;
};

}  // namespace kingmaker

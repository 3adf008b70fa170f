#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

#include "engine/search/judges.hpp"
#include "engine/search/parameters.hpp"
#include "engine/search/search_thread.hpp"

namespace kingmaker {

/// How alpha-beta on a network cuts its tree. Depths and parameters are held in whole parts of a
/// unit, so that every machine searches the same nodes.
class Pruning {
 public:
  static constexpr int kPly = 256;

  explicit Pruning(const SearchParameters& given)
      : cut_(given.cut_margin, given.cut_margin_per_ply),
        drop_(given.drop_margin, given.drop_margin_per_ply),
        reduction_(given.reduction, given.reduction_per_ply),
        threat_margin_(static_cast<int>(std::lround(given.threat_margin))),
        calm_margin_(parts(given.calm_margin)),
        calm_cost_(parts(given.calm_cost)),
        capture_cost_(parts(given.capture_cost)),
        offset_(parts(given.reduction_offset)),
        deficit_(parts(given.deficit_reduction)),
        lively_share_(parts(given.lively_reduction)),
        line_share_(parts(given.line_reduction)),
        root_share_(parts(given.root_reduction)),
        skip_(parts(given.skip_depth)),
        step_(parts(given.depth_step)),
        grain_(static_cast<int>(std::lround(given.grain))),
        per_grain_((1 << 16) / grain_) {}

  int depth_of_iteration(int iteration) const { return kPly + (iteration - 1) * step_; }

  /// Scores that differ by less than the network's error count as equal, which gives more cut-offs.
  int coarse(int score) const {
    const int grains = (std::abs(score) * per_grain_ + (1 << 15)) >> 16;
    return (score < 0 ? -grains : grains) * grain_;
  }

  int cut_margin(int depth, int sharpness) const { return narrowed(cut_.at(depth), sharpness); }
  int drop_margin(int depth, int sharpness) const { return narrowed(drop_.at(depth), sharpness); }
  int threat_margin() const { return threat_margin_; }

  /// The depth that a move uses up.
  int cost(bool capture, int sharpness) const {
    const int plain =
        kPly + calm_cost_ * (CachedEval::kFullSharpness - sharpness) / CachedEval::kFullSharpness;
    return capture ? plain * capture_cost_ / kPly : plain;
  }

  /// For a move after the first, where the position's score is `deficit` below the window.
  int reduction(int depth, int gap, int deficit, int sharpness, bool at_root, bool on_line) const {
    const int64_t full = gap * reduction_.at(depth) / CachedEval::kGapUnit + offset_ +
                         deficit_ * std::clamp(deficit, -50, 100) / 100;
    const int share = at_root ? root_share_ : on_line ? line_share_ : kPly;
    const int lively = kPly + (lively_share_ - kPly) * sharpness / CachedEval::kFullSharpness;
    return static_cast<int>(std::max<int64_t>(full, 0) * share * lively / kPly / kPly);
  }
  bool skips(int depth, int reduction) const { return reduction - depth > skip_; }

 private:
  static int parts(double value) { return static_cast<int>(std::lround(value * kPly)); }

  struct Slope {
    Slope(double base, double per_ply) : base(parts(base)), per_ply(parts(per_ply * kPly)) {}
    int64_t at(int depth) const { return base + per_ply * depth / kPly / kPly; }

    int64_t base;
    int64_t per_ply;
  };

  int narrowed(int64_t margin, int sharpness) const {
    const int share = calm_margin_ + (kPly - calm_margin_) * sharpness / CachedEval::kFullSharpness;
    return static_cast<int>(margin * share / kPly / kPly);
  }

  Slope cut_;
  Slope drop_;
  Slope reduction_;
  int threat_margin_;
  int calm_margin_;
  int calm_cost_;
  int capture_cost_;
  int offset_;
  int deficit_;
  int lively_share_;
  int line_share_;
  int root_share_;
  int skip_;
  int step_;
  int grain_;
  int per_grain_;
};

/// Principal variation search on a network, for two seats. The policy says which moves deserve
/// depth, and the chance of a draw which positions do. Depths count in parts of Pruning::kPly.
template <Game G, class Judge>
class PolicySearch : public SearchThread<G> {
  using Thread = SearchThread<G>;
  using Thread::claims_;
  using Thread::game_;
  using Thread::keys_;
  using Thread::kNoMove;
  using Thread::table_;
  using typename Thread::Entry;
  using typename Thread::Ranking;

 public:
  using Thread::aborted;
  using typename Thread::Position;

  /// `claims` is null for a thread that searches alone.
  PolicySearch(G game, Judge judge, TranspositionTable& table, Claims* claims,
               const AlphaBetaSettings& settings)
      : Thread(std::move(game), table, claims, settings.oracle.get()),
        judge_(std::move(judge)),
        pruning_(settings.parameters) {}

  /// `limits` must outlive the search.
  void begin(const BoardOf<G>& board, const Limits& limits) {
    this->set_root(board, limits);
    stated_depth_ = limits.depth > 0;
  }

  /// Searches the root to `depth`, or if the limits state none, as deep as that iteration goes. If
  /// it is aborted the score means nothing, but line() is still the best found so far.
  int search_root(int depth, int alpha, int beta) {
    return search(this->root_, stated_depth_ ? depth * kPly : pruning_.depth_of_iteration(depth),
                  alpha, beta, 0);
  }

  Judge& judge() { return judge_; }

 private:
  static constexpr int kPly = Pruning::kPly;
  /// The table counts in half plies, and an entry may be one of them too shallow.
  static constexpr int kTableStep = kPly / 2;

  struct Node {
    const Position& position;
    uint64_t key;
    const MoveList<G>& moves;
    bool capture;
    int depth;
    int ply;
    int first = kNoMove;
    int score = 0;
    int sharpness = CachedEval::kFullSharpness;
  };

  int estimate(const Position& position, const CachedEval& eval) const {
    return pruning_.coarse(this->faded(position, eval.score));
  }

  int search_child(const Node& node, const Position& child, int depth, int alpha, int beta) {
    return game_.mover(node.position) == game_.mover(child)
               ? search(child, depth, alpha, beta, node.ply + 1)
               : -search(child, depth, -beta, -alpha, node.ply + 1);
  }

  /// At depth 0 and below only captures go on, and at exactly 0 the answers to a threat.
  int search(const Position& position, int depth, int alpha, int beta, int ply) {
    this->enter_node(ply);
    const uint64_t key = game_.key(position);
    cache_.prefetch(key);
    if (depth > 0) table_->prefetch(key);
    MoveList<G> moves;
    game_.generate(position, moves);
    Node node{position, key, moves, must_capture(game_, position), depth, ply};
    if (ply > 0) {
      if (const auto known = this->known_score(position, key, !moves.empty(), ply)) return *known;
      const bool unsettled =
          depth > 0 || node.capture || (depth == 0 && threatened(game_, position));
      if (!unsettled || ply >= kMaxSearchPly - 1)
        return estimate(position, cache_.of(judge_, position, key, {}));
    }
    if (const auto settled = size_up(node, alpha, beta)) return *settled;

    keys_.push_back(key);
    Entry result = search_moves(node, alpha, beta);
    keys_.pop_back();
    if (depth > 0 && ply > 0 && moves.size() > 1 && !aborted()) {
      result.depth = (depth + kTableStep / 2) / kTableStep;
      table_->store(key, ply, result);
    }
    return result.score;
  }

  /// Fills in what the table and the network know of a node. Returns its score if that is enough.
  std::optional<int> size_up(Node& node, int alpha, int beta) {
    node.first = this->last_best_move(node.ply);
    if (node.depth <= 0 ? node.capture : node.moves.size() == 1) return std::nullopt;
    const bool narrow = beta - alpha == 1 && node.ply > 0;
    const auto entry =
        node.depth > 0 && node.ply > 0 ? table_->find(node.key, node.ply) : std::nullopt;
    if (entry) {
      if (narrow && (entry->depth + 1) * kTableStep >= node.depth &&
          this->settles(*entry, node.position, alpha, beta, node.ply))
        return entry->score;
      node.first = entry->move;
    }
    const CachedEval& eval = cache_.of(judge_, node.position, node.key, node.moves);
    node.sharpness = eval.sharpness;
    node.score = estimate(node.position, eval);
    if (entry && !is_proven(entry->score) && entry->settles(node.score, node.score))
      node.score = entry->score;

    // A network sees short tactics by itself, so a score far from the window is believed: outright
    // if it is high, and by searching less if it is low.
    if (node.depth <= 0) {
      const int margin = pruning_.threat_margin();
      if (node.score >= beta + margin || node.score <= alpha - margin) return node.score;
    } else if (narrow && !node.capture && !is_proven(beta)) {
      if (node.score >= beta + pruning_.cut_margin(node.depth, node.sharpness)) return node.score;
      if (node.score < beta - pruning_.drop_margin(node.depth, node.sharpness)) {
        node.depth -= kPly;
        if (node.depth <= 0) return node.score;
      }
    }
    return std::nullopt;
  }

  using PolicyGaps = std::array<uint8_t, G::kMoveCapacity>;

  void rank(const Node& node, Ranking& ranking, PolicyGaps& policy_gaps) {
    const bool by_policy = node.moves.size() > 1 && (node.depth > 0 || !node.capture);
    const uint8_t* gap =
        by_policy ? cache_.policy_gaps(judge_, node.position, node.key, node.moves) : nullptr;
    for (int move = 0; move < node.moves.size(); ++move) {
      if (this->is_excluded(move, node.ply)) continue;
      policy_gaps[move] = by_policy ? gap[move] : 0;
      const int merit = by_policy ? -gap[move] : promise(game_, node.position, node.moves[move]);
      ranking.push_back({move == node.first ? Thread::kFirstMerit : merit, move});
    }
  }

  int depth_after(const Node& node) const {
    if (node.depth <= 0) return node.capture ? node.depth : -kPly;
    if (node.moves.size() == 1) return node.depth;
    return std::max(node.depth - pruning_.cost(node.capture, node.sharpness), 0);
  }

  Entry search_moves(const Node& node, int alpha, int beta) {
    Ranking ranking;
    PolicyGaps policy_gaps;
    rank(node, ranking, policy_gaps);
    const bool on_line = beta - alpha > 1;
    const int depth = depth_after(node);
    Entry best{-kInfiniteScore, 0, node.first, TranspositionTable::kUpper};
    for (int tried = 0; tried < ranking.size(); ++tried) {
      const bool shared = claims_ != nullptr && tried > 0 && depth >= Claims::kLeastDepth * kPly;
      this->pick(node.position, node.moves, ranking, tried, shared);
      const int move = ranking[tried].move;
      int cut = 0;
      if (tried > 0) {
        cut = pruning_.reduction(std::max(node.depth, 0), policy_gaps[move], alpha - node.score,
                                 node.sharpness, node.ply == 0, on_line);
        // A loss is proven only once every move has been tried.
        if (node.ply > 0 && (node.depth > 0 || !node.capture) && !is_proven(best.score) &&
            pruning_.skips(node.depth, cut)) {
          if (shared) continue;  // moves that were put off come later
          break;
        }
        cut = std::clamp(depth, 0, cut);
      }
      const Position child = game_.after(node.position, node.moves[move]);
      if (shared) claims_->take(game_.key(child));
      int score = alpha + 1;
      if (cut > 0) score = search_child(node, child, depth - cut, alpha, alpha + 1);
      if (tried > 0 && score > alpha && !aborted())
        score = search_child(node, child, depth, alpha, alpha + 1);
      if (score > alpha && (tried == 0 || (on_line && score < beta)) && !aborted())
        score = search_child(node, child, depth, alpha, beta);
      if (shared) claims_->release(game_.key(child));
      if (aborted() || this->record(best, move, score, alpha, beta, node.ply)) break;
    }
    return best;
  }

  Judge judge_;
  Pruning pruning_;
  EvalCache<G, Judge> cache_;
  bool stated_depth_ = false;
};

}  // namespace kingmaker

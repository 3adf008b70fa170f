#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "engine/board_of.hpp"
#include "engine/search/fast_math.hpp"
#include "engine/search/repetition.hpp"
#include "engine/search/root_plan.hpp"
#include "engine/search/tree_search.hpp"

namespace kingmaker {

/// Each node backs up the value of its own mover, so extra turns and any number of seats need no
/// special case. Nodes are never shared, so each has one history and repetitions are exact.
template <Game G>
class Mcts final : public TreeSearch {
 public:
  Mcts(G game, int seats) : game_(std::move(game)), seats_(seats) {}

  void begin(const Board& board, const TreeSettings& settings, uint64_t seed) override {
    const auto& typed = dynamic_cast<const BoardOf<G>&>(board);
    settings_ = settings;
    random_ = Random(seed);
    root_ = typed.position();
    typed.recent_keys(keys_);
    game_keys_ = keys_.size();
    nodes_.clear();
    edges_.clear();
    moves_.clear();
    path_.clear();
    root_proven_ = {};
    report_.simulations = 0;
  }

  bool next_leaf(Query& query) override {
    if (nodes_.empty()) {
      MoveList<G> moves;
      game_.generate(root_, moves);
      add_node(root_, moves);
      fill_query(game_, root_, moves, query);
      return true;
    }
    while (report_.simulations < settings_.simulations && can_grow()) {
      ++report_.simulations;
      if (descend(query)) return true;
    }
    return false;
  }

  bool extend(uint64_t simulations) override {
    settings_.simulations += simulations;
    return can_grow();
  }

  void receive(const Query& query) override {
    Node& leaf = nodes_.back();
    const float top =
        *std::max_element(query.logits.begin(), query.logits.begin() + leaf.edge_count);
    const float* logit = query.logits.data();
    const auto sharpness = static_cast<float>(1 / settings_.temperature);
    float sum = 0;
    for (Edge& edge : edges_of(leaf)) sum += edge.prior = fast_exp((*logit++ - top) * sharpness);
    for (Edge& edge : edges_of(leaf)) edge.prior *= 1 / sum;
    Value value = query.value.rotated(leaf.mover, seats_);
    if (const auto guidance = static_cast<float>(settings_.guidance); guidance > 0) {
      value.add(value, -guidance);
      value.add(standing(game_, leaf.position), guidance);
    }
    leaf.visits = 1;
    leaf.total = q_of(value, leaf.mover);
    if (path_.empty()) return open_root(value);
    back_up(value);
  }

  void play_out(Query& query) override {
    const Node& leaf = nodes_.back();
    std::fill_n(query.logits.begin(), leaf.edge_count, 0.0F);
    query.value = random_ending(leaf.position).rotated(seats_ - leaf.mover, seats_);
  }

  const TreeReport& report() override {
    const Node& root = nodes_[0];
    const std::span<const Edge> edges = edges_of(root);
    plan_.improve_policy(edges, report_.moves);
    report_.best = settings_.gumbel ? plan_.winner(edges) : most_trusted(edges, root.mover);
    if (root_proven_.finished() || edges[report_.best].proven.lost_by(root.mover)) {
      report_.best = most_trusted(edges, root.mover);
    }
    report_.value = root_proven_.finished() ? Value::of(root_proven_) : searched_value();
    return report_;
  }

  std::vector<int> line(int move) const override {
    std::vector<int> line{move};
    for (uint32_t next = edges_[move].child; next != Edge::kUnexpanded;) {
      const Node& node = nodes_[next];
      const std::span edges(edges_.data() + node.first_edge, node.edge_count);
      const int best = most_trusted(edges, node.mover);
      if (edges[best].visits == 0) break;
      line.push_back(best);
      next = edges[best].child;
    }
    return line;
  }

 private:
  using Position = typename G::Position;

  // Together these bound a tree to about 500 MB, however long it thinks.
  static constexpr size_t kMaxEdges = 8'000'000;
  static constexpr size_t kMaxNodes = 1'000'000;
  static constexpr int kPlayoutPlies = 200;

  struct Node {
    Position position;
    uint32_t first_edge;
    int edge_count;
    int mover;
    uint32_t visits = 0;
    double total = 0;
    double edge_total = 0;  // for the mover of the edge that leads here
  };

  /// Floats cannot count far. Up to this many visits, a node's sums are rounded to floats all the
  /// same, since the ladder's players are pinned to the moves that this gives.
  static constexpr uint32_t kFewVisits = 1 << 16;
  using Sums = std::array<double, kMaxSeats + 1>;  // of each seat's wins, and of draws

  struct Step {
    uint32_t node;
    uint32_t edge;
  };

  bool can_grow() const {
    return !root_proven_.finished() && edges_.size() < kMaxEdges && nodes_.size() < kMaxNodes;
  }

  std::span<Edge> edges_of(const Node& node) {
    return {edges_.data() + node.first_edge, static_cast<size_t>(node.edge_count)};
  }

  float q_of(const Value& value, int seat) const { return 2 * value.share(seat, seats_) - 1; }

  uint32_t add_node(const Position& position, const MoveList<G>& moves) {
    nodes_.push_back(
        {position, static_cast<uint32_t>(edges_.size()), moves.size(), game_.mover(position)});
    edges_.resize(edges_.size() + moves.size());
    moves_.insert(moves_.end(), moves.begin(), moves.end());
    return static_cast<uint32_t>(nodes_.size() - 1);
  }

  void open_root(const Value& value) {
    const Node& root = nodes_[0];
    for (const int move : settings_.excluded) {
      edges_[move] = {.q = -1, .proven = Outcome::win_for((root.mover + 1) % seats_)};
    }
    root_estimate_ = value;
    root_sums_.assign(root.edge_count, Sums{});
    plan_.begin(edges_of(root), static_cast<float>(root.total), settings_, random_);
  }

  /// Runs one simulation. Returns true if it waits for `query`, false if it needed no network.
  bool descend(Query& query) {
    path_.clear();
    keys_.resize(game_keys_);
    for (uint32_t at = 0;;) {
      const bool planned = at == 0 && settings_.gumbel;
      const uint32_t index =
          nodes_[at].first_edge + (planned ? plan_.next(edges_of(nodes_[0])) : select(nodes_[at]));
      path_.push_back({at, index});
      if (edges_[index].child == Edge::kUnexpanded && !edges_[index].proven.finished() &&
          expand(at, index, query)) {
        return true;
      }
      if (edges_[index].proven.finished()) {
        back_up(Value::of(edges_[index].proven));
        return false;
      }
      at = edges_[index].child;
      if constexpr (requires { game_.quiet_plies(root_); }) {
        keys_.push_back(game_.key(nodes_[at].position));
      }
    }
  }

  int select(const Node& node) {
    if (node.edge_count == 1) return 0;
    const auto visits = static_cast<float>(node.visits);
    const float urgency = static_cast<float>(node.total) / visits -
                          static_cast<float>(settings_.first_play_reduction);
    const float exploration = static_cast<float>(settings_.exploration) * std::sqrt(visits);
    int best = 0;
    float best_score = -1e9F;
    int move = 0;
    for (const Edge& edge : edges_of(node)) {
      const float bonus = exploration * edge.prior / static_cast<float>(1 + edge.visits);
      const float estimate = (edge.visits > 0 ? edge.q : urgency) + bonus;
      const float score = edge.proven.lost_by(node.mover) ? -1e8F : estimate;
      best = score > best_score ? move : best;
      best_score = std::max(best_score, score);
      ++move;
    }
    return best;
  }

  /// Gives an edge its proof or its child. Returns true if the child needs evaluating, which a
  /// forced move does not: the simulation carries on through it.
  bool expand(uint32_t parent, uint32_t edge, Query& query) {
    const Position position = game_.after(nodes_[parent].position, moves_[edge]);
    MoveList<G> moves;
    game_.generate(position, moves);
    Verdict known{game_.outcome(position, !moves.empty())};
    if (!known.outcome.finished()) {
      const int quiet = quiet_plies(game_, position);
      known = quiet > 0 && repeats(keys_, game_.key(position), quiet) ? Verdict{Outcome::draw()}
                                                                      : verdict(game_, position);
      ++known.plies;
    }
    if (known.outcome.finished()) {
      prove_path(known);
      return false;
    }
    const uint32_t child = add_node(position, moves);
    edges_[edge].child = child;
    if (moves.size() == 1) return false;
    fill_query(game_, position, moves, query);
    return true;
  }

  /// Marks the last edge of the path as proven, and each edge above it whose result follows.
  void prove_path(Verdict known) {
    for (auto step = path_.rbegin(); step != path_.rend(); ++step) {
      const Node& node = nodes_[step->node];
      Edge& edge = edges_[step->edge];
      edge.proven = known.outcome;
      edge.proof_plies = static_cast<uint16_t>(known.plies);
      edge.q = q_of(Value::of(known.outcome), node.mover);
      if (!known.outcome.won_by(node.mover)) known = best_of_proven(node);
      if (!known.outcome.finished()) return;
      ++known.plies;
    }
    root_proven_ = known.outcome;
  }

  /// The result of a node without a winning move, if all its moves are proven. A mover who can
  /// only choose between other winners proves nothing.
  Verdict best_of_proven(const Node& node) {
    Verdict best{edges_[node.first_edge].proven};
    bool unanimous = true;
    for (const Edge& edge : edges_of(node)) {
      if (!edge.proven.finished()) return {};
      unanimous = unanimous && edge.proven == best.outcome;
      if (edge.proven.drawn()) best.outcome = edge.proven;
      best.plies = std::max<int>(best.plies, edge.proof_plies);
    }
    return unanimous || best.outcome.drawn() ? best : Verdict{};
  }

  void back_up(const Value& value) {
    std::array<float, kMaxSeats> q{};
    for (int seat = 0; seat < seats_; ++seat) q[seat] = q_of(value, seat);
    for (const Step& step : path_) {
      Node& node = nodes_[step.node];
      Edge& edge = edges_[step.edge];
      const float own = q[node.mover];
      node.total =
          ++node.visits < kFewVisits ? static_cast<float>(node.total) + own : node.total + own;
      ++edge.visits;
      if (edge.proven.finished()) continue;
      if (edge.visits <= kFewVisits) edge.q += (own - edge.q) / static_cast<float>(edge.visits);
      if (edge.visits < kFewVisits) continue;
      double& total = nodes_[edge.child].edge_total;
      total = edge.visits == kFewVisits ? double{edge.q} * kFewVisits : total + own;
      edge.q = static_cast<float>(total / edge.visits);
    }
    Sums& sums = root_sums_[path_[0].edge];
    for (int seat = 0; seat < seats_; ++seat) sums[seat] += value.win[seat];
    sums.back() += value.draw;
  }

  /// The mean over the visited moves, weighted by the improved policy.
  Value searched_value() const {
    Value sum;
    float weights = 0;
    for (size_t move = 0; move < root_sums_.size(); ++move) {
      const Edge& edge = edges_[move];
      if (edge.visits == 0) continue;
      const float weight = report_.moves[move].improved_prior + 1e-9F;
      weights += weight;
      if (edge.proven.finished()) {
        sum.add(Value::of(edge.proven), weight);
      } else {
        const Sums& sums = root_sums_[move];
        for (int seat = 0; seat < seats_; ++seat)
          sum.win[seat] += weight * static_cast<float>(sums[seat] / edge.visits);
        sum.draw += weight * static_cast<float>(sums.back() / edge.visits);
      }
    }
    if (weights == 0) return root_estimate_;
    Value mean;
    mean.add(sum, 1 / weights);
    return mean;
  }

  Value random_ending(Position position) {
    for (int ply = 0; ply < kPlayoutPlies; ++ply) {
      MoveList<G> moves;
      game_.generate(position, moves);
      const Outcome outcome = game_.outcome(position, !moves.empty());
      if (outcome.finished()) return Value::of(outcome);
      position = game_.after(position, moves[random_.below(moves.size())]);
    }
    return standing(game_, position);
  }

  G game_;
  int seats_;
  TreeSettings settings_;
  Random random_;
  Position root_{};
  Value root_estimate_;
  Outcome root_proven_;
  std::vector<Sums> root_sums_;
  RootPlan plan_;
  TreeReport report_;

  std::vector<Node> nodes_;
  std::vector<Edge> edges_;
  std::vector<typename G::Move> moves_;  // parallel to edges_
  std::vector<Step> path_;
  std::vector<uint64_t> keys_;  // of the game so far, then of the path
  size_t game_keys_ = 0;
};

}  // namespace kingmaker

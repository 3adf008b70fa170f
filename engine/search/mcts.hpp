#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>
#include <utility>
#include <vector>

#include "engine/board_of.hpp"
#include "engine/search/fast_math.hpp"
#include "engine/search/player.hpp"
#include "engine/search/tree.hpp"
#include "engine/search/tree_search.hpp"

namespace kingmaker {

/// Each node backs up the value of its own mover, so extra turns and any number of seats need no
/// special case. Where chance decides, the priors are the probabilities, and visits follow them.
template <Game G>
class Mcts final : public TreeSearch {
 public:
  Mcts(G game, int seats) : game_(std::move(game)), seats_(seats) {}

  void begin(const Board& board, const TreeSettings& settings, uint64_t seed) override {
    const auto& typed = dynamic_cast<const BoardOf<G>&>(board);
    settings_ = settings;
    oracle_ = dynamic_cast<const OracleOf<Position>*>(settings.oracle.get());
    random_ = Random(seed);
    if constexpr (Diced<G>) {
      first_roll_ = random_.fraction();
      drawing_occurrence_ = board.info().drawing_occurrence;
    }
    root_ = typed.position();
    typed.recent_keys(keys_);
    game_keys_ = keys_.size();
    root_proven_ = {};
    report_.simulations = 0;
    const uint32_t kept = settings.keeps_tree && settings.excluded.empty() ? find(board) : 0;
    if (kept == 0) {
      tree_.clear();
      repeated_ = false;
    } else {
      tree_.keep_below(kept);
      const Node& root = tree_.nodes[0];
      open_root(Value::of(Outcome::draw()), static_cast<float>(root.total / root.visits));
    }
    if (settings.keeps_tree) history_ = board.history();
    leaves_out_ = 0;
  }

  void forget() override { tree_.clear(); }

  bool next_leaf(Query& query) override {
    if (tree_.nodes.empty()) return ask_root(paths_[0], query);
    while (has_budget()) {
      ++report_.simulations;
      if (descend<false>(paths_[0], query) == Descent::kWaits) return true;
    }
    return false;
  }

  void receive(const Query& query) override { answer(paths_[0], query); }

  int next_leaves(std::span<Query> queries, int first_slot) override {
    if (paths_.size() < first_slot + queries.size()) paths_.resize(first_slot + queries.size());
    if (tree_.nodes.empty()) return leaves_out_ = ask_root(paths_[first_slot], queries[0]) ? 1 : 0;
    size_t count = 0;
    while (count < queries.size() && has_budget() && tree_.nodes[0].visits > 0) {
      Path& path = paths_[first_slot + count];
      const Descent descent = descend<true>(path, queries[count]);
      if (descent == Descent::kBlocked) break;
      ++report_.simulations;
      if (descent == Descent::kDone) continue;
      for (const Step& step : path) ++tree_.edges[step.edge].leaves_out;
      ++count;
    }
    leaves_out_ += static_cast<int>(count);
    return static_cast<int>(count);
  }

  void receive_leaves(std::span<const Query> queries, int first_slot) override {
    for (const Query& query : queries) {
      const Path& path = paths_[first_slot++];
      for (const Step& step : path) --tree_.edges[step.edge].leaves_out;
      answer(path, query);
      --leaves_out_;
    }
  }

  bool extend(uint64_t simulations) override {
    settings_.simulations += simulations;
    return can_grow();
  }

  void play_out(Query& query) override {
    const Node& leaf = tree_.nodes.back();
    std::fill_n(query.logits.begin(), leaf.edge_count, 0.0F);
    query.value = random_ending(leaf.position).rotated(seats_ - leaf.mover, seats_);
    played_out_ = true;
  }

  void judge(Query& query) override {
    if constexpr (Scored<G>) {
      const Node& leaf = tree_.nodes.back();
      std::fill_n(query.logits.begin(), leaf.edge_count, 0.0F);
      query.value = {};
      for (int seat = 0; seat < seats_; ++seat) {
        const int score = game_.score(leaf.position, (leaf.mover + seat) % seats_);
        query.value.win[seat] = static_cast<float>(score) / 200;
      }
      softmax(std::span(query.value.win).first(seats_));
    } else {
      play_out(query);
    }
  }

  const TreeReport& report() override {
    const Node& root = tree_.nodes[0];
    const std::span<const Edge> edges = tree_.edges_of(root);
    plan_.improve_policy(edges, report_.moves);
    if (root.luck.by_chance) {
      for (RootMove& roll : report_.moves) roll.improved_prior = roll.prior;
    }
    report_.best = settings_.gumbel ? plan_.winner(edges) : most_trusted(edges, root.mover);
    if (root_proven_.finished() || edges[report_.best].proven.lost_by(root.mover)) {
      report_.best = most_trusted(edges, root.mover);
    }
    report_.value = root_proven_.finished() ? Value::of(root_proven_) : searched_value();
    // A second occurrence is scored as a draw, but whoever has let a win slip can still take it up.
    report_.proven =
        root_proven_.decisive() || (root_proven_.drawn() && !(repeated_ && game_keys_ > 1));
    return report_;
  }

  std::vector<int> line(int move) const override { return tree_.line(move); }

 private:
  using Position = typename G::Position;
  using Node = typename Tree<G>::Node;

  static constexpr int kPlayoutPlies = Diced<G> ? 2000 : 200;

  /// Floats cannot count far. Up to this many visits, a node's sums are rounded to floats all the
  /// same, since the ladder's players are pinned to the moves that this gives.
  static constexpr uint32_t kFewVisits = 1 << 16;

  /// What this search, and not one that it took over, found below a move of the root.
  struct Sums {
    std::array<double, kMaxSeats> wins{};
    double draws = 0;
    uint32_t visits = 0;
  };

  struct Step {
    uint32_t node;
    uint32_t edge;
  };
  using Path = std::vector<Step>;

  /// A simulation waits for the network, needs none, or meets a leaf that already waits.
  enum class Descent : uint8_t { kWaits, kDone, kBlocked };

  bool can_grow() const { return !root_proven_.finished() && !tree_.full(); }
  bool has_budget() const { return report_.simulations < settings_.simulations && can_grow(); }

  float q_of(const Value& value, int seat) const { return 2 * value.share(seat, seats_) - 1; }

  /// The node of the last search that the game has come to, or 0. A proof is quickly found again,
  /// and a forced move was never evaluated.
  uint32_t find(const Board& board) const {
    const std::vector<int>& history = board.history();
    if (tree_.nodes.empty() || leaves_out_ > 0 || history.size() <= history_.size() ||
        !std::equal(history_.begin(), history_.end(), history.begin()))
      return 0;
    uint32_t at = 0;
    for (const int move : std::span(history).subspan(history_.size())) {
      if (move >= tree_.nodes[at].edge_count) return 0;
      const Edge& edge = tree_.edges_of(tree_.nodes[at])[move];
      at = edge.child;
      if (at == Edge::kUnexpanded || edge.proven.finished()) return 0;
    }
    const Node& node = tree_.nodes[at];
    const bool same = game_.key(node.position) == board.key() &&
                      quiet_plies(game_, node.position) == board.quiet_plies();
    return same && node.edge_count > 1 && node.visits > 0 && !node.luck.by_chance ? at : 0;
  }

  bool ask_root(Path& path, Query& query) {
    path.clear();
    MoveList<G> moves;
    game_.generate(root_, moves);
    add_node(root_, moves);
    fill_query(game_, root_, moves, query);
    return true;
  }

  uint32_t add_node(const Position& position, const MoveList<G>& moves) {
    const uint32_t index = tree_.add(position, game_.mover(position), moves);
    if constexpr (Diced<G>) {
      Node& node = tree_.nodes[index];
      node.luck.by_chance = game_.by_chance(position);
      for (int roll = 0; roll < moves.size() && node.luck.by_chance; ++roll)
        tree_.edges_of(node)[roll].prior =
            static_cast<float>(game_.probability(position, moves[roll]));
    }
    return index;
  }

  void set_priors(std::span<Edge> edges, const Query& query) const {
    const float top = *std::max_element(query.logits.begin(), query.logits.begin() + edges.size());
    const float* logit = query.logits.data();
    const auto sharpness = static_cast<float>(1 / settings_.temperature);
    float sum = 0;
    for (Edge& edge : edges) sum += edge.prior = fast_exp((*logit++ - top) * sharpness);
    for (Edge& edge : edges) edge.prior *= 1 / sum;
  }

  void answer(const Path& path, const Query& query) {
    Node& leaf = tree_.nodes[path.empty() ? 0 : tree_.edges[path.back().edge].child];
    if (!leaf.luck.by_chance) set_priors(tree_.edges_of(leaf), query);
    Value value = query.value.rotated(leaf.mover, seats_);
    if (const auto guidance = static_cast<float>(settings_.guidance); guidance > 0) {
      value.add(value, -guidance);
      value.add(standing(game_, leaf.position), guidance);
    }
    if constexpr (Diced<G>) {
      if (leaf.luck.by_chance && !played_out_) leaf.luck = {value, leaf.edge_count - 1, true};
    }
    leaf.visits = 1;
    leaf.total = q_of(value, leaf.mover);
    if (path.empty()) return open_root(value, static_cast<float>(leaf.total));
    back_up(path, value);
  }

  void open_root(const Value& value, float q) {
    const Node& root = tree_.nodes[0];
    for (const int move : settings_.excluded) {
      tree_.edges[move] = {.q = -1, .proven = Outcome::win_for((root.mover + 1) % seats_)};
    }
    root_estimate_ = value;
    root_sums_.assign(root.edge_count, Sums{});
    plan_.begin(tree_.edges_of(root), q, settings_, random_);
  }

  /// Runs one simulation. With `kAmongOthers`, other leaves may be waiting.
  template <bool kAmongOthers>
  Descent descend(Path& path, Query& query) {
    path.clear();
    keys_.resize(game_keys_);
    for (uint32_t at = 0;;) {
      const Node& node = tree_.nodes[at];
      if (kAmongOthers && node.visits == 0 && node.edge_count > 1) return Descent::kBlocked;
      const bool planned = at == 0 && settings_.gumbel;
      const uint32_t index = node.first_edge + (node.luck.by_chance ? next_roll(node)
                                                : planned ? plan_.next(tree_.edges_of(node))
                                                          : select<kAmongOthers>(node));
      path.push_back({at, index});
      if (tree_.edges[index].child == Edge::kUnexpanded && !tree_.edges[index].proven.finished() &&
          expand(path, query)) {
        return Descent::kWaits;
      }
      if (const Outcome proven = tree_.edges[index].proven; proven.finished()) {
        back_up(path, Value::of(proven));
        return Descent::kDone;
      }
      at = tree_.edges[index].child;
      if constexpr (Diced<G>) {
        if (auto& luck = tree_.nodes[at].luck; luck.visits_left > 0) {
          --luck.visits_left;
          back_up(path, luck.value);
          return Descent::kDone;
        }
      }
      if constexpr (requires { game_.quiet_plies(root_); }) {
        keys_.push_back(game_.key(tree_.nodes[at].position));
      }
    }
  }

  /// Steps of the golden ratio spread the visits more evenly than dice would. Every node takes the
  /// same steps, so that the moves before them are compared under the same luck.
  int next_roll(const Node& node) const {
    const std::span<const Edge> rolls = tree_.edges_of(node);
    uint32_t taken = 0;
    for (const Edge& roll : rolls) taken += roll.visits + roll.leaves_out;
    const double point = first_roll_ + std::numbers::phi * taken;
    return picked_by(point - std::floor(point), node.edge_count,
                     [&](int roll) { return rolls[roll].prior; });
  }

  /// With chance, whoever could repeat once may not get to again, so only the rule itself counts.
  bool draws_by_repeating(uint64_t key, int quiet) const {
    if constexpr (!Diced<G>) return repeats(keys_, key, quiet);
    const auto reach = std::min<ptrdiff_t>(quiet, std::ssize(keys_));
    return std::count(keys_.end() - reach, keys_.end(), key) + 1 >= drawing_occurrence_;
  }

  /// A leaf that waits counts as a visit already, which steers the next simulation elsewhere.
  template <bool kAmongOthers>
  int select(const Node& node) {
    if (node.edge_count == 1) return 0;
    const auto visits = static_cast<float>(node.visits);
    const float urgency = static_cast<float>(node.total) / visits -
                          static_cast<float>(settings_.first_play_reduction);
    const float exploration = static_cast<float>(settings_.exploration) * std::sqrt(visits);
    int best = 0;
    float best_score = -1e9F;
    int move = 0;
    for (const Edge& edge : tree_.edges_of(node)) {
      const uint32_t waiting = kAmongOthers ? edge.leaves_out : 0;
      const float bonus = exploration * edge.prior / static_cast<float>(1 + edge.visits + waiting);
      float score = (edge.visits > 0 ? edge.q : urgency) + bonus;
      if (waiting > edge.visits) score -= 1e4F;  // all that is known below it may be taken
      if (edge.proven.lost_by(node.mover)) score = -1e8F;
      best = score > best_score ? move : best;
      best_score = std::max(best_score, score);
      ++move;
    }
    return best;
  }

  /// Gives the last edge of a path its proof or its child. Returns true if the child needs
  /// evaluating, which a forced move does not: the simulation carries on through it.
  bool expand(const Path& path, Query& query) {
    const auto [parent, edge] = path.back();
    const Position position = game_.after(tree_.nodes[parent].position, tree_.moves[edge]);
    MoveList<G> moves;
    game_.generate(position, moves);
    Verdict known{game_.outcome(position, !moves.empty())};
    if (!known.outcome.finished()) {
      const int quiet = quiet_plies(game_, position);
      const bool again = quiet > 0 && draws_by_repeating(game_.key(position), quiet);
      known = again                ? Verdict{Outcome::draw()}
              : oracle_ != nullptr ? oracle_->probe(position)
                                   : verdict(game_, position);
      repeated_ |= again;
      ++known.plies;
    }
    if (known.outcome.finished()) {
      prove(path, known);
      return false;
    }
    const uint32_t child = add_node(position, moves);
    tree_.edges[edge].child = child;
    if (moves.size() == 1) return false;
    fill_query(game_, position, moves, query);
    return true;
  }

  /// Marks the last edge of the path as proven, and each edge above it whose result follows.
  void prove(const Path& path, Verdict known) {
    for (auto step = path.rbegin(); step != path.rend(); ++step) {
      const Node& node = tree_.nodes[step->node];
      Edge& edge = tree_.edges[step->edge];
      edge.proven = known.outcome;
      edge.proof_plies = static_cast<uint16_t>(known.plies);
      edge.q = q_of(Value::of(known.outcome), node.mover);
      if (node.luck.by_chance || !known.outcome.won_by(node.mover))
        known = tree_.best_of_proven(node);
      if (!known.outcome.finished()) return;
      ++known.plies;
    }
    root_proven_ = known.outcome;
  }

  void back_up(const Path& path, const Value& value) {
    std::array<float, kMaxSeats> q{};
    for (int seat = 0; seat < seats_; ++seat) q[seat] = q_of(value, seat);
    for (const Step& step : path) {
      Node& node = tree_.nodes[step.node];
      Edge& edge = tree_.edges[step.edge];
      const float own = q[node.mover];
      node.total =
          ++node.visits < kFewVisits ? static_cast<float>(node.total) + own : node.total + own;
      ++edge.visits;
      if (edge.proven.finished()) continue;
      if (edge.visits <= kFewVisits) edge.q += (own - edge.q) / static_cast<float>(edge.visits);
      if (edge.visits < kFewVisits) continue;
      double& total = tree_.nodes[edge.child].edge_total;
      total = edge.visits == kFewVisits ? double{edge.q} * kFewVisits : total + own;
      edge.q = static_cast<float>(total / edge.visits);
    }
    Sums& sums = root_sums_[path[0].edge];
    for (int seat = 0; seat < seats_; ++seat) sums.wins[seat] += value.win[seat];
    sums.draws += value.draw;
    ++sums.visits;
  }

  /// The mean over the visited moves, weighted by the improved policy.
  Value searched_value() const {
    Value sum;
    float weights = 0;
    for (size_t move = 0; move < root_sums_.size(); ++move) {
      const Edge& edge = tree_.edges[move];
      const Sums& sums = root_sums_[move];
      const bool unvisited = (edge.proven.finished() ? edge.visits : sums.visits) == 0;
      if (unvisited && !tree_.nodes[0].luck.by_chance) continue;
      const float weight = report_.moves[move].improved_prior + 1e-9F;
      weights += weight;
      if (unvisited) {
        sum.add(root_estimate_, weight);
      } else if (edge.proven.finished()) {
        sum.add(Value::of(edge.proven), weight);
      } else {
        for (int seat = 0; seat < seats_; ++seat)
          sum.win[seat] += weight * static_cast<float>(sums.wins[seat] / sums.visits);
        sum.draw += weight * static_cast<float>(sums.draws / sums.visits);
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
      position = game_.after(position, moves[random_move(game_, position, moves, random_)]);
    }
    return standing(game_, position);
  }

  G game_;
  int seats_;
  TreeSettings settings_;
  const OracleOf<Position>* oracle_ = nullptr;
  Random random_;
  Position root_{};
  Value root_estimate_;
  Outcome root_proven_;
  std::vector<Sums> root_sums_;
  RootPlan plan_;
  TreeReport report_;

  Tree<G> tree_;
  std::vector<int> history_;    // of the game, at the root
  std::vector<Path> paths_{1};  // to the leaves that wait, by slot
  int leaves_out_ = 0;
  std::vector<uint64_t> keys_;  // of the game so far, then of the path
  size_t game_keys_ = 0;
  bool repeated_ = false;    // somewhere in the tree
  bool played_out_ = false;  // the leaves' values are single playouts, and no view of all rolls
  double first_roll_ = 0;
  int drawing_occurrence_ = 0;
};

}  // namespace kingmaker

#pragma once

#include <algorithm>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "engine/game.hpp"
#include "engine/search/root_plan.hpp"

namespace kingmaker {

/// The nodes and edges of a tree search. The root is node 0. Nodes are never shared, so each has
/// one history and repetitions are exact.
template <Game G>
struct Tree {
  /// The mean of a few rolls says less than a network's own view of them all. So where chance
  /// decides, that view answers the first visits, one for each thing that can happen.
  struct Foresight {
    Value value{};
    int visits_left = 0;
    bool by_chance = false;
  };
  struct NoForesight {
    static constexpr bool by_chance = false;
  };

  struct Node {
    typename G::Position position;
    uint32_t first_edge;
    int edge_count;
    int mover;
    uint32_t visits = 0;
    double total = 0;
    double edge_total = 0;  ///< For the mover of the edge that leads here.
    [[no_unique_address]] std::conditional_t<Diced<G>, Foresight, NoForesight> luck{};
  };

  std::vector<Node> nodes;
  std::vector<Edge> edges;
  std::vector<typename G::Move> moves;  ///< Parallel to `edges`.

  /// These bounds keep a tree to about 500 MB, however long it thinks.
  bool full() const { return edges.size() >= 8'000'000 || nodes.size() >= 1'000'000; }

  void clear() {
    nodes.clear();
    edges.clear();
    moves.clear();
  }

  std::span<Edge> edges_of(const Node& node) {
    return {edges.data() + node.first_edge, static_cast<size_t>(node.edge_count)};
  }
  std::span<const Edge> edges_of(const Node& node) const {
    return {edges.data() + node.first_edge, static_cast<size_t>(node.edge_count)};
  }

  uint32_t add(const typename G::Position& position, int mover, const MoveList<G>& legal) {
    nodes.push_back({position, static_cast<uint32_t>(edges.size()), legal.size(), mover});
    edges.resize(edges.size() + legal.size());
    moves.insert(moves.end(), legal.begin(), legal.end());
    return static_cast<uint32_t>(nodes.size() - 1);
  }

  /// Drops all that is not below `root`, in place: a child always comes after its parent.
  void keep_below(uint32_t root) {
    constexpr uint32_t kDropped = UINT32_MAX;
    places_.assign(nodes.size(), kDropped);
    places_[root] = 0;
    uint32_t node_count = 0;
    uint32_t edge_count = 0;
    for (size_t index = root; index < nodes.size(); ++index) {
      if (places_[index] == kDropped) continue;
      Node node = nodes[index];
      // A marked node's place is that of the edge that leads to it.
      if (index != root) edges[places_[index]].child = node_count;
      const uint32_t from = std::exchange(node.first_edge, edge_count);
      for (uint32_t at = from; at < from + node.edge_count; ++at, ++edge_count) {
        if (edges[at].child != Edge::kUnexpanded) places_[edges[at].child] = edge_count;
        edges[edge_count] = edges[at];
        moves[edge_count] = moves[at];
      }
      nodes[node_count++] = node;
    }
    nodes.erase(nodes.begin() + node_count, nodes.end());
    edges.resize(edge_count);
    moves.erase(moves.begin() + edge_count, moves.end());
  }

  /// The result of a node without a winning move, if all its moves are proven. A mover who can
  /// only choose between other winners proves nothing, and chance only what holds for every roll.
  Verdict best_of_proven(const Node& node) const {
    Verdict best{edges[node.first_edge].proven};
    bool unanimous = true;
    for (const Edge& edge : edges_of(node)) {
      if (!edge.proven.finished()) return {};
      unanimous = unanimous && edge.proven == best.outcome;
      if (edge.proven.drawn()) best.outcome = edge.proven;
      best.plies = std::max<int>(best.plies, edge.proof_plies);
    }
    return unanimous || (best.outcome.drawn() && !node.luck.by_chance) ? best : Verdict{};
  }

  /// The most trusted line that begins with a move of the root.
  std::vector<int> line(int move) const {
    std::vector<int> line{move};
    for (uint32_t next = edges[move].child;
         next != Edge::kUnexpanded && !nodes[next].luck.by_chance;) {
      const std::span<const Edge> choices = edges_of(nodes[next]);
      const int best = most_trusted(choices, nodes[next].mover);
      if (choices[best].visits == 0) break;
      line.push_back(best);
      next = choices[best].child;
    }
    return line;
  }

 private:
  std::vector<uint32_t> places_;
};

}  // namespace kingmaker

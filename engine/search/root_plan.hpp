// The root of a tree search: which move to simulate next, which to play, and what the policy
// should learn. Follows Danihelka and others, "Policy improvement by planning with Gumbel" (2022).
#pragma once

#include <span>
#include <vector>

#include "engine/random.hpp"
#include "engine/search/tree_search.hpp"

namespace kingmaker {

/// What a tree knows about one move.
struct Edge {
  static constexpr uint32_t kUnexpanded = 0;  // no edge leads to the root

  float prior = 0;
  float q = 0;  ///< The mean for the seat that makes the move; exact once proven.
  uint32_t visits = 0;
  uint32_t child = kUnexpanded;
  Outcome proven{};
  uint16_t proof_plies = 0;
  uint16_t leaves_out = 0;  ///< Below it, that wait for the network.
};

/// The index of the edge to play by the evidence alone: the quickest proven win, else the most
/// visited move not proven lost, else the slowest loss.
int most_trusted(std::span<const Edge> edges, int mover);

class RootPlan {
 public:
  /// `q` is the network's own estimate of the root.
  void begin(std::span<const Edge> edges, float q, const TreeSettings& settings, Random& random);
  /// The next move to simulate under sequential halving.
  int next(std::span<const Edge> edges);
  /// The survivor of sequential halving.
  int winner(std::span<const Edge> edges);
  /// Writes softmax(logits + sigma(completed q)) to the moves.
  void improve_policy(std::span<const Edge> edges, std::vector<RootMove>& moves);

 private:
  void score_moves(std::span<const Edge> edges);
  void rank_survivors();
  void start_phase();

  float root_q_ = 0;
  float value_scale_ = 0;
  int64_t phase_budget_ = 0;
  int64_t left_in_phase_ = 0;
  std::vector<float> logits_;
  std::vector<float> noise_;
  std::vector<float> scores_;
  std::vector<int> survivors_;
};

}  // namespace kingmaker

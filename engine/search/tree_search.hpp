#pragma once

#include <cstdint>
#include <vector>

#include "engine/board.hpp"
#include "engine/evaluator.hpp"

namespace kingmaker {

/// The defaults suit play. Values of moves (q) run from -1, a sure loss for the mover, to 1.
struct TreeSettings {
  uint64_t simulations = 800;
  /// Sample the root by Gumbel noise and sequential halving, which improves the policy even with
  /// few simulations. Without it the root uses PUCT like every other node, as suits play.
  bool gumbel = false;
  int considered_moves = 16;
  double value_scale = 0.5;
  double exploration = 0.8;
  double first_play_reduction = 0;
  /// Flattens the priors. The policy learns from short searches, and is too sure of itself for
  /// long.
  double temperature = 2;

  /// The share of a leaf's value that comes from the game's own standing and not the network.
  double guidance = 0;
  std::vector<int> excluded{};
};

struct RootMove {
  float prior = 0;
  uint32_t visits = 0;
  float improved_prior = 0;  ///< The policy's training target.
};

struct TreeReport {
  int best = 0;
  Value value;
  uint64_t simulations = 0;
  std::vector<RootMove> moves;
};

/// Monte Carlo tree search that stops wherever it needs a network, so that one thread can
/// interleave many searches and fill a batch.
class TreeSearch {
 public:
  virtual ~TreeSearch() = default;

  virtual void begin(const Board& board, const TreeSettings& settings, uint64_t seed) = 0;
  /// Searches until a leaf needs evaluating, and writes it to `query`. Returns false instead once
  /// the simulations are spent, the root is proven or the tree is full.
  virtual bool next_leaf(Query& query) = 0;
  /// Allows more simulations. Returns false if the root is proven or the tree is full.
  virtual bool extend(uint64_t simulations) = 0;
  /// Takes the answer for the leaf last returned.
  virtual void receive(const Query& query) = 0;
  /// Answers the leaf last returned with a random playout and equal priors.
  virtual void play_out(Query& query) = 0;

  /// Available once the first leaf, which is the root, has been answered.
  virtual const TreeReport& report() = 0;
  /// The most visited line that begins with `move`.
  virtual std::vector<int> line(int move) const = 0;
};

}  // namespace kingmaker

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/board.hpp"
#include "engine/evaluator.hpp"
#include "engine/oracle.hpp"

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
  /// Go on from what the last search found below the moves that have been played since. The
  /// simulations come on top of it.
  bool keeps_tree = false;
  SharedOracle oracle{};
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
  bool proven = false;
};

/// Monte Carlo tree search that stops wherever it needs a network, so that one thread can
/// interleave many searches and fill a batch.
class TreeSearch {
 public:
  static constexpr int kMostLeavesOut = 4096;

  virtual ~TreeSearch() = default;

  virtual void begin(const Board& board, const TreeSettings& settings, uint64_t seed) = 0;
  /// Searches until a leaf needs evaluating, and writes it to `query`. Returns false instead once
  /// the simulations are spent, the root is proven or the tree is full.
  virtual bool next_leaf(Query& query) = 0;
  /// Allows more simulations. Returns false if the root is proven or the tree is full.
  virtual bool extend(uint64_t simulations) = 0;
  /// Takes the answer for the leaf last returned.
  virtual void receive(const Query& query) = 0;
  /// The same for many leaves, which take the slots from `first_slot` on until they are received.
  /// Returns their number, which is 0 also if the search has to hear of other slots first.
  virtual int next_leaves(std::span<Query> queries, int first_slot) = 0;
  virtual void receive_leaves(std::span<const Query> queries, int first_slot) = 0;
  /// Keeps the next search from going on from the last.
  virtual void forget() = 0;
  /// Answers the leaf last returned with a random playout and equal priors.
  virtual void play_out(Query& query) = 0;
  /// The same with the game's score in place of the playout, if it has one.
  virtual void judge(Query& query) = 0;

  /// Available once the first leaf, which is the root, has been answered.
  virtual const TreeReport& report() = 0;
  /// The most visited line that begins with `move`. It ends where chance decides.
  virtual std::vector<int> line(int move) const = 0;
};

}  // namespace kingmaker

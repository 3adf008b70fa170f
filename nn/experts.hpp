// A mixture of experts: several networks of one shape, of which each judges one phase of the game.
// A position costs only one of them, so more experts know more at the same speed.
#pragma once

#include <functional>
#include <vector>

#include "engine/evaluator.hpp"
#include "nn/model.hpp"

namespace kingmaker {

/// Some numbers of active features, which in most games count the pieces.
struct Phase {
  int fewest = 0;
  int end = kMaxFeatures + 1;  ///< One more than the most.
};

/// Which expert takes which positions. A plain network is a single expert.
class Phases {
 public:
  static constexpr int kMostExperts = 32;
  static constexpr const char* kTensor = "phase_bounds";

  /// Throws if the weights have bounds that are not rising whole numbers.
  explicit Phases(const Tensors& weights);

  int experts() const { return static_cast<int>(bounds_.size()) + 1; }
  int expert_for(int pieces) const;
  Phase of(int expert) const;
  /// Each is the fewest pieces of an expert, from the second on.
  const std::vector<int>& bounds() const { return bounds_; }

  /// Cuts the phase that holds `pieces` in two, so that a new one begins there.
  void divide_at(int pieces);

  /// What the names of an expert's tensors begin with.
  std::string prefix(int expert) const;
  /// An expert's share of some tensors, under the names of a plain network.
  Tensors part(const Tensors& all, int expert) const;
  /// The reverse of that, for one expert at a time.
  void add_part(Tensors& all, int expert, Tensors&& part) const;
  void add_bounds(Tensors& weights) const;

 private:
  std::vector<int> bounds_;
};

/// An expert as a model of its own.
Model expert_of(const Model& model, int expert);

/// Evaluators that hand each position to its expert. `make` is given one plain model at a time.
EvaluatorSource mixture_of(const Model& model,
                           const std::function<EvaluatorSource(const Model&)>& make);

}  // namespace kingmaker

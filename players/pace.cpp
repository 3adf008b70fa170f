#include "players/pace.hpp"

#include <cmath>

namespace kingmaker {

Limits steady_limits(const PlayerSpec& spec, const GameInfo& game, double seconds) {
  if (spec.kind == "hub") return {.seconds = seconds};
  const auto evaluator = spec.options.find("evaluator");
  const bool slow = spec.kind == "rollout" || (spec.model && spec.model->architecture.residual()) ||
                    (evaluator != spec.options.end() && evaluator->second == "torch");
  const bool tree =
      spec.kind == "reference" || (spec.is_network() && search_of(spec, game) == "mcts");
  const double nodes_a_second = slow ? 2e3 : tree ? 3e4 : 1e6;
  return {.nodes = static_cast<uint64_t>(std::max(std::llround(seconds * nodes_a_second), 2LL)),
          .seconds = std::max(10 * seconds, 1.0)};
}

}  // namespace kingmaker

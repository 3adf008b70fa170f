#pragma once

#include "engine/evaluator.hpp"
#include "nn/model.hpp"
#include "nn/torch/device.hpp"

namespace kingmaker {

/// Evaluators that run a whole batch through LibTorch at once, sharing one copy of the weights.
EvaluatorSource torch_network(const Model& model, const Placement& placement = {});

/// Evaluators for any model: the native kernels where they apply, and otherwise LibTorch.
EvaluatorSource network_for(const Model& model, const std::string& device = "auto");

/// Runs the layers on one fixed batch and does nothing else, as a yardstick for benchmarks.
std::function<void()> bare_forward(const Model& model, const Placement& placement, int rows);

}  // namespace kingmaker

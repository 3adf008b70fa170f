#pragma once

#include "engine/evaluator.hpp"
#include "nn/model.hpp"

namespace kingmaker {

/// Evaluators that run a whole batch through LibTorch at once, sharing one copy of the weights.
EvaluatorSource torch_network(const Model& model);

}  // namespace kingmaker

// Inference on our own vector kernels, one position at a time. It needs no LibTorch.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/evaluator.hpp"
#include "nn/model.hpp"

namespace kingmaker {

/// The instruction sets that this build has kernels for and this machine runs, best first.
std::vector<std::string> vector_targets();

/// Evaluators that share one copy of the weights. `target` is one of vector_targets(), or empty
/// for the best.
EvaluatorSource native_network(const Model& model, std::string_view target = "");

/// The model with its first two layers' weights and its patterns on the steps that the kernels
/// round them to. They give the same answers for it, unless they sum in floats. LibTorch and
/// exports then come closer to those, and the file compresses better. A residual network is left as
/// it is.
Model rounded_as_played(Model model);

}  // namespace kingmaker

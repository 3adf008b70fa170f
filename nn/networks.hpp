// Evaluators for any model on any device. LibTorch is loaded by the first call that needs it.
#pragma once

#include <functional>
#include <string>

#include "engine/evaluator.hpp"
#include "io/host.hpp"
#include "nn/model.hpp"

namespace kingmaker {

/// Where LibTorch computes, and how precisely. The code is the same for every placement.
struct Placement {
  std::string device = "cpu";  ///< Or "cuda:N".
  /// Layers in bfloat16, with weights and losses in float32. It has float32's range, so gradients
  /// need no scaling.
  bool mixed = false;

  bool on_cpu() const { return device == "cpu"; }
};

/// `device` is auto, cpu, cuda or cuda:N, and `precision` auto, float32 or bfloat16. auto takes a
/// GPU only if the work `suits_gpu`. `local_rank` is this process's place among those of its job on
/// this machine. Throws if the device is missing.
Placement choose_placement(const std::string& device, const std::string& precision, bool suits_gpu,
                           int local_rank = 0);

/// Evaluators that run a whole batch through LibTorch at once, sharing one copy of the weights.
EvaluatorSource torch_network(const Model& model, const Placement& placement = {});

/// Evaluators for any model: the native kernels where they apply, and otherwise LibTorch. In
/// float32 a rating holds on any device.
EvaluatorSource network_for(const Model& model, const std::string& device = "auto",
                            const std::string& precision = "float32");

/// Runs the layers on one fixed batch and does nothing else, as a yardstick for benchmarks.
std::function<void()> bare_forward(const Model& model, const Placement& placement, int rows);

/// What nn/torch/ offers: the functions of networks.hpp that need LibTorch.
struct TorchBackend {
  decltype(&choose_placement) place;
  decltype(&torch_network) network;
  decltype(&bare_forward) bare;
};

constexpr const char* kWithoutTorch =
    "training and residual networks need Kingmaker's part for LibTorch, which is not installed; on "
    "Debian it is the package kingmaker-train";

// Decisions about GPUs, apart from LibTorch so that they can be tested without one.

/// The ranks on a machine take its GPUs in turn. One that a scheduler shows a single GPU takes
/// that.
constexpr int gpu_for_rank(int local_rank, int gpus) { return gpus > 0 ? local_rank % gpus : 0; }

/// NVIDIA's GPUs have bfloat16 arithmetic from compute capability 8.0. Earlier ones emulate it,
/// more slowly than they compute in float32.
constexpr bool has_bfloat16_arithmetic(int major_capability) { return major_capability >= 8; }

}  // namespace kingmaker

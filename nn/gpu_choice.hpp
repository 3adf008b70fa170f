// Decisions about GPUs, apart from LibTorch so that they can be tested without one.
#pragma once

namespace kingmaker {

/// The ranks on a machine take its GPUs in turn. One that a scheduler shows a single GPU takes
/// that.
constexpr int gpu_for_rank(int local_rank, int gpus) { return gpus > 0 ? local_rank % gpus : 0; }

/// NVIDIA's GPUs have bfloat16 arithmetic from compute capability 8.0. Earlier ones emulate it,
/// more slowly than they compute in float32.
constexpr bool has_bfloat16_arithmetic(int major_capability) { return major_capability >= 8; }

}  // namespace kingmaker

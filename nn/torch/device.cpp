#include "nn/torch/device.hpp"

#include <ATen/detail/CUDAHooksInterface.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/mm.h>
#include <ATen/ops/ones.h>
#include <torch/cuda.h>

#include "engine/error.hpp"
#include "engine/text.hpp"

namespace kingmaker {
namespace {

/// Asking the GPU for its generation would take CUDA's headers, so this tries what the layers do.
bool computes_in_bfloat16(const std::string& device) {
  try {
    const at::Tensor ones = at::ones({8, 8, 3, 3}, at::dtype(at::kBFloat16).device(device));
    const at::Tensor square = at::conv2d(ones, ones).view({8, 8});
    return at::mm(square, square).cpu().defined();
  } catch (const c10::Error&) {
    return false;
  }
}

std::string gpu_named(const std::string& device) {
  const std::optional<int64_t> index = device == "cuda"              ? 0
                                       : device.starts_with("cuda:") ? to_integer(device.substr(5))
                                                                     : std::nullopt;
  if (!index || *index < 0)
    throw UsageError("the device must be auto, cpu, cuda or cuda:N, not '{}'", excerpt(device));
  const auto present = static_cast<int64_t>(torch::cuda::device_count());
  if (*index < present) return fmt::format("cuda:{}", *index);
  // A build for the CPU has only the stand-in for these hooks, which knows of no CUDA runtime.
  if (!at::detail::getCUDAHooks().hasCUDART()) {
    throw Error(
        "the device {} is missing: this LibTorch is built without CUDA. ./run --cuda sets up one "
        "with it",
        device);
  }
  throw Error("the device {} is missing: CUDA finds {} GPUs on this machine", device, present);
}

}  // namespace

Placement choose_placement(const std::string& device, const std::string& precision,
                           bool suits_gpu) {
  Placement placement;
  if (device == "auto") {
    if (suits_gpu && torch::cuda::device_count() > 0) placement.device = "cuda:0";
  } else if (device != "cpu") {
    placement.device = gpu_named(device);
  }
  if (precision == "float32" || (precision == "auto" && placement.on_cpu())) return placement;
  placement.mixed = computes_in_bfloat16(placement.device);
  if (!placement.mixed && precision != "auto")
    throw Error("the device {} cannot compute in {}", placement.device, precision);
  return placement;
}

}  // namespace kingmaker

#include "nn/torch/placement.hpp"

#include <ATen/detail/CUDAHooksInterface.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/mm.h>
#include <ATen/ops/ones.h>
#include <dlfcn.h>
#include <torch/cuda.h>

#include "io/error.hpp"
#include "io/text.hpp"
#include "nn/gpu_choice.hpp"

namespace kingmaker {
namespace {

/// Asked of the driver, since LibTorch tells it only through CUDA's headers. 0 if it cannot say.
int major_capability(int gpu) {
  constexpr int kAttribute = 75;  // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR
  static void* const driver = ::dlopen("libcuda.so.1", RTLD_LAZY);
  if (driver == nullptr) return 0;
  const auto get = reinterpret_cast<int (*)(int*, int)>(::dlsym(driver, "cuDeviceGet"));
  const auto ask =
      reinterpret_cast<int (*)(int*, int, int)>(::dlsym(driver, "cuDeviceGetAttribute"));
  int handle = 0;
  int major = 0;
  return get(&handle, gpu) == 0 && ask(&major, kAttribute, handle) == 0 ? major : 0;
}

/// Tries what the layers do.
bool computes_in_bfloat16(const std::string& device) {
  try {
    const at::Tensor ones = at::ones({8, 8, 3, 3}, at::dtype(at::kBFloat16).device(device));
    const at::Tensor square = at::conv2d(ones, ones).view({8, 8});
    return at::mm(square, square).cpu().defined();
  } catch (const c10::Error&) {
    return false;
  }
}

std::string gpu_named(const std::string& device, int local_rank) {
  const auto present = static_cast<int>(torch::cuda::device_count());
  const std::optional<int64_t> index = device == "cuda" ? gpu_for_rank(local_rank, present)
                                       : device.starts_with("cuda:") ? to_integer(device.substr(5))
                                                                     : std::nullopt;
  if (!index || *index < 0)
    throw UsageError("the device must be auto, cpu, cuda or cuda:N, not '{}'", excerpt(device));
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

Placement find_placement(const std::string& device, const std::string& precision, bool suits_gpu,
                         int local_rank) {
  Placement placement;
  if (device == "auto") {
    if (suits_gpu && torch::cuda::device_count() > 0)
      placement.device = gpu_named("cuda", local_rank);
  } else if (device != "cpu") {
    placement.device = gpu_named(device, local_rank);
  }
  const bool gains =
      !placement.on_cpu() &&
      has_bfloat16_arithmetic(major_capability(std::stoi(placement.device.substr(5))));
  if (precision == "float32" || (precision == "auto" && !gains)) return placement;
  placement.mixed = computes_in_bfloat16(placement.device);
  if (!placement.mixed && precision != "auto")
    throw Error("the device {} cannot compute in {}", placement.device, precision);
  return placement;
}

}  // namespace kingmaker

#pragma once

#include <string>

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

}  // namespace kingmaker

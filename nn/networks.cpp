#include "nn/networks.hpp"

#include "nn/experts.hpp"
#include "nn/native.hpp"

namespace kingmaker {

extern "C" __attribute__((weak)) const TorchBackend* kingmaker_torch_backend();

namespace {

const TorchBackend& backend() {
  static const TorchBackend* const loaded =
      Module{"torch", "kingmaker_torch_backend", kWithoutTorch}.entry(kingmaker_torch_backend)();
  return *loaded;
}

}  // namespace

Placement choose_placement(const std::string& device, const std::string& precision, bool suits_gpu,
                           int local_rank) {
  if ((device == "cpu" || (device == "auto" && !suits_gpu)) && precision != "bfloat16") return {};
  return backend().place(device, precision, suits_gpu, local_rank);
}

EvaluatorSource torch_network(const Model& model, const Placement& placement) {
  return mixture_of(model, [&](const Model& plain) { return backend().network(plain, placement); });
}

EvaluatorSource network_for(const Model& model, const std::string& device,
                            const std::string& precision) {
  const bool residual = model.architecture.residual();
  const Placement placement = choose_placement(device, precision, residual);
  return residual || !placement.on_cpu() || placement.mixed ? torch_network(model, placement)
                                                            : native_network(model);
}

std::function<void()> bare_forward(const Model& model, const Placement& placement, int rows) {
  return backend().bare(expert_of(model, 0), placement, rows);
}

}  // namespace kingmaker

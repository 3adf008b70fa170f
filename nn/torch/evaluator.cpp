#include <ATen/detail/CUDAHooksInterface.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/mm.h>
#include <ATen/ops/ones.h>
#include <dlfcn.h>
#include <torch/cuda.h>
#include <algorithm>
#include <utility>

#include "io/error.hpp"
#include "io/text.hpp"
#include "nn/networks.hpp"
#include "nn/torch/network.hpp"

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

/// As choose_placement(), by asking LibTorch.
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

class TorchEvaluator final : public Evaluator {
 public:
  TorchEvaluator(std::shared_ptr<const Network> network, Encoding encoding)
      : network_(std::move(network)), encoding_(std::move(encoding)) {}

  void evaluate(std::span<Query> queries) override {
    submit(queries);
    collect();
  }

  void submit(std::span<Query> queries) override {
    gather(queries);
    with_plain_errors([&] {
      const c10::InferenceMode inference;
      const Network::Output output = network_->forward(batch_);
      answers_ = torch::cat({output.value_logits.softmax(1), output.move_logits}, 1);
    });
    waiting_ = queries;
  }

  void collect() override {
    if (waiting_.empty()) return;
    const torch::Tensor answers = with_plain_errors([&] {
      const c10::InferenceMode inference;
      return answers_.cpu().contiguous();
    });
    const float* row = answers.data_ptr<float>();
    for (Query& query : std::exchange(waiting_, {})) {
      query.value = {.draw = row[encoding_.seats]};
      std::copy_n(row, encoding_.seats, query.value.win.begin());
      std::copy_n(row + encoding_.outcomes(), query.moves.size(), query.logits.begin());
      row += encoding_.outcomes() + batch_.moves_per_row;
    }
  }

 private:
  void gather(std::span<const Query> queries) {
    int most_moves = 1;
    for (const Query& query : queries) most_moves = std::max(most_moves, query.moves.size());
    batch_.reset(encoding_, static_cast<int>(queries.size()), most_moves);
    const int words = encoding_.feature_words();
    for (size_t row = 0; row < queries.size(); ++row) {
      const Query& query = queries[row];
      std::copy_n(query.features.words.begin(), words, &batch_.features[row * words]);
      batch_.move_counts[row] = query.moves.size();
      int32_t* next = &batch_.moves[row * most_moves * encoding_.policy_factors];
      for (const PolicyIndex move : query.moves) {
        *next++ = move.first;
        if (encoding_.policy_factors == 2) *next++ = move.second;
      }
    }
  }

  std::shared_ptr<const Network> network_;
  Encoding encoding_;
  Batch batch_;
  std::span<Query> waiting_;
  torch::Tensor answers_;  // on the device: each row's chances, and then its logits
};

std::shared_ptr<const Network> network_of(const Model& model, const Placement& placement) {
  return with_plain_errors([&] {
    auto network = std::make_shared<Network>(model, placement);
    network->freeze();
    return network;
  });
}

EvaluatorSource evaluators_of(const Model& model, const Placement& placement) {
  return [network = network_of(model, placement), encoding = model.encoding] {
    return std::make_unique<TorchEvaluator>(network, encoding);
  };
}

std::function<void()> bare_layers(const Model& model, const Placement& placement, int rows) {
  const auto network = network_of(model, placement);
  const std::vector<float> ones(static_cast<size_t>(rows) * model.encoding.features, 1);
  return [network, input = network->placed(ones, {rows, model.encoding.features}).clone()] {
    with_plain_errors([&] {
      const c10::InferenceMode inference;
      return network->layers(input).value_logits.cpu();
    });
  };
}

}  // namespace

extern "C" const TorchBackend* kingmaker_torch_backend() {
  static constexpr TorchBackend kBackend{find_placement, evaluators_of, bare_layers};
  return &kBackend;
}

}  // namespace kingmaker

#pragma once

#include "io/module.hpp"
#include "nn/networks.hpp"

namespace kingmaker {

/// What nn/torch/ offers: the functions of networks.hpp that need LibTorch.
struct TorchBackend {
  decltype(&choose_placement) place;
  decltype(&torch_network) network;
  decltype(&bare_forward) bare;
};

constexpr const char* kWithoutTorch =
    "training and residual networks need Kingmaker's part for LibTorch, which is not installed; on "
    "Debian it is the package kingmaker-train";

}  // namespace kingmaker

#pragma once

#include "nn/networks.hpp"

namespace kingmaker {

/// As choose_placement(), by asking LibTorch.
Placement find_placement(const std::string& device, const std::string& precision, bool suits_gpu,
                         int local_rank);

}  // namespace kingmaker

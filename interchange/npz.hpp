#pragma once

#include <string>
#include <vector>

#include "nn/safetensors.hpp"

namespace kingmaker {

/// What numpy.savez writes. Throws beyond 2 GB.
std::string encode_npz(const std::vector<ArrayView>& arrays);

}  // namespace kingmaker

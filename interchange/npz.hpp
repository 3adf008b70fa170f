#pragma once

#include <string>
#include <vector>

#include "nn/safetensors.hpp"

namespace kingmaker {

/// What numpy.savez writes.
std::string encode_npz(const std::vector<ArrayView>& arrays);

}  // namespace kingmaker

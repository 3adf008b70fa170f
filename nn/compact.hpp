#pragma once

#include <string>

#include "nn/model.hpp"

namespace kingmaker {

/// A model file of about a quarter of the size, with one byte for each weight of the wide layers.
/// Of what the native kernels hold, only the first layer and the patterns are rounded further.
/// To use fewer of each byte's bits, from 2 to 8, rounds all four, for a file that compresses
/// better. Throws UsageError for a residual network.
std::string encode_compact_model(Model model, int bits = 8);

}  // namespace kingmaker

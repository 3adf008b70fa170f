#pragma once

#include <string>

#include "nn/model.hpp"

namespace kingmaker {

/// The network as an ONNX file, from `features` to `chances` and `policy`.
std::string encode_onnx(const Model& model);

}  // namespace kingmaker

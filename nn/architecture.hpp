#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/encoding.hpp"

namespace kingmaker {

/// The sizes of the network. docs/formats.md gives its arithmetic.
struct Architecture {
  static constexpr int kWidthStep = 64;
  static constexpr int kMaxWidth = 4096;
  static constexpr int kMaxHidden = 256;

  int width = 256;  ///< Of the first layer, from which the policy is read.
  int hidden = 32;  ///< Of the two layers that lead to the value.

  bool operator==(const Architecture&) const = default;
};

struct Parameter {
  std::string name;
  std::vector<int64_t> shape;
  float initial_range;  ///< It starts uniform within this distance of its centre.
  float initial_centre = 0;

  int64_t size() const;
};

/// Every tensor of a network. Throws if the sizes are out of range.
std::vector<Parameter> parameters_of(const Architecture& architecture, const Encoding& encoding);

}  // namespace kingmaker

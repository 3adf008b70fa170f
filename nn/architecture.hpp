#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/encoding.hpp"

namespace kingmaker {

/// The sizes of the network. docs/formats.md gives its arithmetic.
struct Architecture {
  static constexpr int kWidthStep = 64;
  static constexpr int kMaxWidth = 4096;
  static constexpr int kMaxHidden = 256;

  static constexpr int kMaxBlocks = 40;
  static constexpr int kMaxChannels = 512;
  /// What a residual network's trunk is narrowed to for the value.
  static constexpr int kValueChannels = 4;

  std::string kind = "mlp";  ///< Or "resnet".
  int width = 256;           ///< Of an MLP's first layer, from which the policy is read.
  int hidden = 32;           ///< Of the layers that lead to the value.
  int blocks = 4;            ///< Of a residual network.
  int channels = 64;
  int pattern_rows = 0;  ///< Of an MLP's patterns, if it has any: see patterns.hpp.

  bool residual() const { return kind == "resnet"; }
  bool patterned() const { return pattern_rows > 0 && !residual(); }
  bool operator==(const Architecture&) const = default;
};

/// `sizes`, with those that matter to its kind taken from `model`.
Architecture with_sizes_of(const Architecture& sizes, const Architecture& model);

struct Parameter {
  std::string name;
  std::vector<int64_t> shape;
  float initial_range;  ///< It starts uniform within this distance of its centre.
  float initial_centre = 0;

  int64_t size() const;
};

/// "block0.first"
std::string block_layer(int block, std::string_view layer);

/// Every tensor of a network. Throws if the sizes are out of range.
std::vector<Parameter> parameters_of(const Architecture& architecture, const Encoding& encoding);

}  // namespace kingmaker

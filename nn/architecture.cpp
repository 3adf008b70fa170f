#include "nn/architecture.hpp"

#include <cmath>
#include <functional>
#include <numeric>
#include <tuple>

#include "engine/outcome.hpp"
#include "io/error.hpp"
#include "io/text.hpp"
#include "nn/patterns.hpp"
#include "nn/planes.hpp"

namespace kingmaker {
namespace {

void require_between(std::string_view what, int value, int low, int high) {
  if (value < low || value > high)
    throw Error("{} is {}, outside {} to {}", what, value, low, high);
}

float range_for(int inputs) { return 1 / std::sqrt(static_cast<float>(inputs)); }

/// There is no normalisation, so a position's answer never depends on its batch. Instead each block
/// starts close to doing nothing.
std::vector<Parameter> residual_parameters(const Architecture& sizes, const Encoding& encoding) {
  require_between("the number of blocks", sizes.blocks, 1, Architecture::kMaxBlocks);
  require_between("the number of channels", sizes.channels, 1, Architecture::kMaxChannels);
  const Planes planes(encoding);
  const int channels = sizes.channels;
  std::vector<Parameter> parameters;
  const auto layer = [&](const std::string& name, const std::vector<int64_t>& shape, float gain) {
    Parameter weight{name + ".weight", shape, 0};
    weight.initial_range = gain * range_for(static_cast<int>(weight.size() / shape[0]));
    parameters.push_back(weight);
    parameters.push_back({name + ".bias", {shape[0]}, 0});
  };
  constexpr float kBeforeRelu = 2.4F;  // about the square root of 6, which keeps the variance
  layer("stem", {channels, planes.inputs, 3, 3}, kBeforeRelu);
  for (int block = 0; block < sizes.blocks; ++block) {
    layer(block_layer(block, "first"), {channels, channels, 3, 3}, kBeforeRelu);
    layer(block_layer(block, "pool"), {channels, channels}, 1);
    layer(block_layer(block, "second"), {channels, channels, 3, 3}, range_for(sizes.blocks));
  }
  layer("policy", {planes.outputs, channels, 1, 1}, 1);
  layer("narrow", {Architecture::kValueChannels, channels, 1, 1}, 1);
  layer("hidden", {sizes.hidden, Architecture::kValueChannels * planes.cells() + channels},
        kBeforeRelu);
  layer("value", {encoding.outcomes(), sizes.hidden}, 1);
  return parameters;
}

}  // namespace

Architecture with_sizes_of(const Architecture& sizes, const Architecture& model) {
  Architecture taken = model;
  if (model.residual())
    std::tie(taken.width, taken.pattern_rows) = std::tie(sizes.width, sizes.pattern_rows);
  if (!model.residual())
    std::tie(taken.blocks, taken.channels) = std::tie(sizes.blocks, sizes.channels);
  return taken;
}

std::string block_layer(int block, std::string_view layer) {
  return fmt::format("block{}.{}", block, layer);
}

int64_t Parameter::size() const {
  return std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies<>());
}

std::vector<Parameter> parameters_of(const Architecture& architecture, const Encoding& encoding) {
  const int width = architecture.width;
  const int hidden = architecture.hidden;
  require_between("the network's width", width, 1, Architecture::kMaxWidth);
  require_between("the network's hidden size", hidden, 1, Architecture::kMaxHidden);
  require_between("the number of seats", encoding.seats, 2, kMaxSeats);
  require_between("the number of features", encoding.features, 1, kMaxFeatures);
  require_between("the number of policy outputs", encoding.policy_outputs, 1, UINT16_MAX);
  require_between("the number of policy factors", encoding.policy_factors, 1, 2);
  if (architecture.residual()) return residual_parameters(architecture, encoding);
  if (architecture.kind != "mlp")
    throw Error("its architecture '{}' is unknown", excerpt(architecture.kind));
  if (width % Architecture::kWidthStep != 0) {
    throw UsageError("the network's width must be a multiple of {}, not {}",
                     Architecture::kWidthStep, width);
  }
  // The wide tensors come first, which keeps their rows aligned when all are laid end to end.
  std::vector<Parameter> parameters{
      {"input.weight", {encoding.features, int64_t{2} * width}, range_for(encoding.features)},
      {"input.bias", {int64_t{2} * width}, 0.1F, 0.3F},
      {"policy.weight", {encoding.policy_outputs, width}, range_for(width)},
      {"hidden.weight", {width, hidden}, 2 * range_for(width)},
      {"hidden.bias", {hidden}, range_for(width)},
      {"residual.weight", {hidden, hidden}, range_for(hidden)},
      {"residual.bias", {hidden}, range_for(hidden)},
      {"value.weight", {encoding.outcomes(), hidden}, range_for(hidden)},
      {"value.bias", {encoding.outcomes()}, 0},
      {"policy.bias", {encoding.policy_outputs}, 0}};
  if (architecture.patterned()) {
    require_between("the rows of a pattern", architecture.pattern_rows, 1, Patterns::kMostRows);
    const Patterns patterns(encoding, architecture.pattern_rows);
    parameters.push_back({Patterns::kTensor, {patterns.entries, Patterns::kSeats}, 0});
  }
  return parameters;
}

}  // namespace kingmaker

#include "nn/compact.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "io/error.hpp"
#include "nn/experts.hpp"
#include "nn/kernels.hpp"
#include "nn/patterns.hpp"

namespace kingmaker {
namespace {

struct WideLayer {
  const char* name;
  bool outputs_are_rows;
  /// What 1.0 is in the kernels, if they hold the layer in 16 bits. Its scales are then whole steps
  /// of theirs, so that they need not round it a second time.
  float unit = 0;
};

constexpr std::array kWideLayers{WideLayer{"input.weight", false, PackedWeights::kSumUnit},
                                 WideLayer{Patterns::kTensor, false, PackedWeights::kPatternUnit},
                                 WideLayer{"hidden.weight", false},
                                 WideLayer{"policy.weight", true}};

/// Makes the weights whole numbers from -most to most, and returns each output's scale.
FloatTensor take_scales(FloatTensor& matrix, const WideLayer& layer, float most) {
  const auto columns = static_cast<size_t>(matrix.shape[1]);
  const auto output = [&](size_t at) {
    return layer.outputs_are_rows ? at / columns : at % columns;
  };
  FloatTensor scales{matrix.shape, {}};
  scales.shape[layer.outputs_are_rows ? 1 : 0] = 1;
  scales.values.assign(scales.shape[0] * scales.shape[1], 1e-12F);
  for (size_t at = 0; at < matrix.values.size(); ++at) {
    float& scale = scales.values[output(at)];
    scale = std::max(scale, std::abs(matrix.values[at]) / most);
  }
  if (layer.unit > 0) {
    for (float& scale : scales.values) scale = std::ceil(scale * layer.unit) / layer.unit;
  }
  for (size_t at = 0; at < matrix.values.size(); ++at)
    matrix.values[at] = std::nearbyint(matrix.values[at] / scales.values[output(at)]);
  return scales;
}

}  // namespace

std::string encode_compact_model(Model model, int bits) {
  if (model.architecture.residual()) throw UsageError("a residual network has no compact form");
  const Phases phases(model.tensors);
  const auto most = static_cast<float>((1 << (bits - 1)) - 1);
  for (int expert = 0; expert < phases.experts(); ++expert) {
    for (const WideLayer& layer : kWideLayers) {
      const std::string name = phases.prefix(expert) + layer.name;
      if (const auto found = model.tensors.find(name); found != model.tensors.end())
        model.tensors[name + kScaleSuffix] = take_scales(found->second, layer, most);
    }
  }
  return encode_model(model);
}

}  // namespace kingmaker

#include "nn/architecture.hpp"

#include <cmath>
#include <functional>
#include <numeric>

#include "engine/error.hpp"
#include "engine/outcome.hpp"

namespace kingmaker {
namespace {

void require_between(std::string_view what, int value, int low, int high) {
  if (value < low || value > high)
    throw Error("{} is {}, outside {} to {}", what, value, low, high);
}

float range_for(int inputs) { return 1 / std::sqrt(static_cast<float>(inputs)); }

}  // namespace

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
  if (width % Architecture::kWidthStep != 0) {
    throw UsageError("the network's width must be a multiple of {}, not {}",
                     Architecture::kWidthStep, width);
  }
  // The wide tensors come first, which keeps their rows aligned when all are laid end to end.
  return {{"input.weight", {encoding.features, int64_t{2} * width}, range_for(encoding.features)},
          {"input.bias", {int64_t{2} * width}, 0.1F, 0.3F},
          {"policy.weight", {encoding.policy_outputs, width}, range_for(width)},
          {"hidden.weight", {width, hidden}, 2 * range_for(width)},
          {"hidden.bias", {hidden}, range_for(width)},
          {"residual.weight", {hidden, hidden}, range_for(hidden)},
          {"residual.bias", {hidden}, range_for(hidden)},
          {"value.weight", {encoding.outcomes(), hidden}, range_for(hidden)},
          {"value.bias", {encoding.outcomes()}, 0},
          {"policy.bias", {encoding.policy_outputs}, 0}};
}

}  // namespace kingmaker

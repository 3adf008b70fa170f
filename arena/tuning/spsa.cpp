#include "arena/tuning/spsa.hpp"

#include <algorithm>
#include <cmath>

#include "engine/random.hpp"

namespace kingmaker {
namespace {

constexpr double kReach = 0.5;
// With a gain that falls as the root of the steps, an axis that makes no difference wanders only
// with their logarithm, and averaging takes the noise out of the rest (Polyak and Juditsky, 1992).
constexpr double kGain = 1;
constexpr double kGainDelay = 300;
constexpr double kRecency = 4;

}  // namespace

Spsa::Trial Spsa::trial(uint64_t seed) const {
  Random random(seed);
  Trial trial;
  for (const SpsaAxis& axis : axes) {
    const double shift = random.below(2) == 0 ? kReach : -kReach;
    trial.plus.push_back(std::clamp(axis.point + shift, axis.low, axis.high));
    trial.minus.push_back(std::clamp(axis.point - shift, axis.low, axis.high));
  }
  return trial;
}

void Spsa::learn(const Trial& trial, double lead) {
  const auto count = static_cast<double>(++steps);
  const double stride = lead * kGain / std::sqrt(count + kGainDelay);
  for (size_t index = 0; index < axes.size(); ++index) {
    SpsaAxis& axis = axes[index];
    const double step = trial.plus[index] > trial.minus[index] ? stride : -stride;
    axis.point = std::clamp(axis.point + step, axis.low, axis.high);
    axis.mean += (axis.point - axis.mean) * (kRecency + 1) / (count + kRecency);
  }
}

}  // namespace kingmaker

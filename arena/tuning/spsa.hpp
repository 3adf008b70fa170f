// Simultaneous perturbation stochastic approximation (Spall, 1992): climbs a noisy function of many
// numbers by comparing two points at a time.
#pragma once

#include <cstdint>
#include <vector>

namespace kingmaker {

/// One number that is being optimised.
struct SpsaAxis {
  double low;
  double high;
  double point;
  double mean = point;  ///< Of the points so far, the later ones counting more. This is the answer.
};

/// Made for scores from 0 to 1, and for axes on which a step of about 0.5 matters. No constant
/// depends on the number of steps to come, so a climb can always be taken further.
struct Spsa {
  /// Two points on either side of the current one, along a random diagonal.
  struct Trial {
    std::vector<double> plus;
    std::vector<double> minus;
  };

  std::vector<SpsaAxis> axes;
  int64_t steps = 0;

  Trial trial(uint64_t seed) const;
  /// `lead` is how far `plus` scored above an equal share against `minus`. Other trials may have
  /// been learned from since this one was drawn.
  void learn(const Trial& trial, double lead);
};

}  // namespace kingmaker

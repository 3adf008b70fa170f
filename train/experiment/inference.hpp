// What the seeds of an experiment prove. A seed gives one number for each arm: the lead in Elo of
// its run over the first arm's.
//
// People look at the results as they come, and add seeds when they are close. So the one interval
// is a confidence sequence: the chance that it ever misses the truth, at any number of seeds, is
// one in twenty. The arms share that equally.
#pragma once

#include <optional>
#include <span>

#include "stats/statistics.hpp"

namespace kingmaker {

constexpr double kRisk = 0.05;

struct Finding {
  int seeds = 0;
  Estimate elo{0, -kEloLimit, kEloLimit};
  double deviation = 0;  ///< Of one seed's lead.
  bool stopped_early = false;

  bool better() const { return elo.low > 0; }
  bool worse() const { return elo.high < 0; }
};

struct Inquiry {
  int comparisons = 1;  ///< The arms, less the first.
  int seeds = 8;        ///< As planned.
  bool early_stop = true;

  /// The chance that the intervals of one arm ever miss.
  double risk() const { return kRisk / comparisons; }
  /// `leads` are in the order of the seeds, with nothing for a seed that is not done. An arm stops
  /// after 4, 8, 16... seeds if it is shown to be behind. Later seeds are then left out, so that
  /// all who work on an experiment find the same.
  Finding judge(std::span<const std::optional<double>> leads) const;

  /// The half-width of the interval to expect from the planned seeds.
  double margin(double deviation) const;
  /// The difference that they find about four times in five.
  double resolution(double deviation) const;
};

/// For normal values, the chance that it misses their true mean at any count is at most `risk`. Too
/// few values give open ends.
Estimate mean_of_seeds(std::span<const double> values, double risk = kRisk);

}  // namespace kingmaker

// What the seeds of an experiment prove. A seed gives one number for each arm: the lead in Elo of
// its run over the first arm's.
//
// An experiment on identical arms may call a difference one time in twenty. One part in a hundred
// goes to stopping early and four to the verdicts at the end, and the arms share both equally.
#pragma once

#include <optional>
#include <span>

#include "arena/statistics.hpp"

namespace kingmaker {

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

  /// `leads` are in the order of the seeds, with nothing for a seed that is not done. An arm stops
  /// after 4, 8, 16... seeds if it is behind at the one-sided level of 1/200, 1/400, 1/800...
  /// Later seeds are then left out, so that all who work on an experiment find the same.
  Finding judge(std::span<const std::optional<double>> leads) const;

  /// The half-width of the interval to expect from the planned seeds.
  double margin(double deviation) const;
  /// The difference that they find about four times in five.
  double resolution(double deviation) const;
};

/// Student's interval, which misses the true mean with the chance `risk`.
Estimate mean_of_seeds(std::span<const double> values, double risk = 0.05);

}  // namespace kingmaker

// What an experiment has found so far, and the files that say so.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "io/json.hpp"
#include "stats/plot.hpp"
#include "train/experiment/folder.hpp"
#include "train/experiment/inference.hpp"

namespace kingmaker {

using Trials = std::map<TrialId, Trial>;

Inquiry inquiry_of(const Design& design);
Finding finding_for(const Design& design, const Trials& trials, int arm);

struct ArmReport {
  std::string name;
  Finding finding;  ///< Against the first arm.
  /// The first arm would need this many times its training to draw level. Unknown unless its
  /// halved runs show that more training helps.
  std::optional<Estimate> worth{};
  int games = 0;         ///< Of the matches that the finding rests on.
  double seconds = 0;    ///< The mean of its runs...
  double positions = 0;  ///< ...and of their work.
  std::vector<PlotPoint> curve{};
  std::string failure{};

  /// "better", "worse", "undecided" or "failed".
  std::string verdict() const;
};

struct ExperimentReport {
  std::string game;
  std::string play;
  int seeds = 0;  ///< As planned.
  bool finished = false;
  std::vector<ArmReport> arms{};
  std::optional<Estimate> elo_per_doubling{};  ///< The first arm's lead over its halved runs.
  Path folder{};
};

/// Fills in the arms and what a doubling is worth.
void summarise(const Design& design, const Trials& trials, ExperimentReport& report);

Json results_json(const ExperimentReport& report);
/// The JSON, a CSV of the arms and one of the trials, and the figure.
void write_results(const ExperimentReport& report, const Design& design, const Trials& trials);

}  // namespace kingmaker

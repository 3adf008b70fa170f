// How far a run has got, as seen by any process.
#pragma once

#include <optional>
#include <string_view>

#include "storage/run_folder.hpp"
#include "train/plan.hpp"

namespace kingmaker {

struct RunStatus {
  bool training = false;
  Plan plan{};
  Totals totals{};  ///< As last saved. The metrics of a run that is training are further on.

  /// "training", "finished" or "stopped".
  std::string_view state() const {
    if (training) return "training";
    return plan.finished(totals) ? "finished" : "stopped";
  }
  /// For a budget in games, at the pace of the run so far. Unknown before the first game.
  std::optional<double> seconds_left() const;
};

/// The training that a model file has had, from its header alone.
Totals totals_in(const Path& model);

/// A run whose saved states are gone is judged by its model and the budget of its `settings`.
RunStatus status_of(const RunFolder& run, const Settings& settings);

}  // namespace kingmaker

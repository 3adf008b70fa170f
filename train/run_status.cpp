#include "train/run_status.hpp"

#include "io/error.hpp"
#include "io/text.hpp"
#include "train/resume_store.hpp"

namespace kingmaker {

std::optional<double> RunStatus::seconds_left() const {
  if (!plan.budget.in_games) return plan.left(totals);
  if (totals.games == 0) return std::nullopt;
  return plan.left(totals) * totals.seconds / static_cast<double>(totals.games);
}

RunStatus status_of(const RunFolder& run, const Settings& settings) {
  // A trainer saves its last state before it lets go of the lock, so the lock is asked first.
  RunStatus status{run.is_training(), {budget_of(settings)}};
  if (const std::optional<RunState> saved = saved_progress(run))
    return {status.training, saved->plan, saved->totals};
  try {
    Metadata model = read_metadata(run.model());
    status.totals.games = to_integer(model["games"]).value_or(0);
    status.totals.seconds = to_real(model["seconds"]).value_or(0);
  } catch (const Error&) {
    // Nothing has been saved yet.
  }
  return status;
}

}  // namespace kingmaker

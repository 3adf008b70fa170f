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

Totals totals_in(const Path& model) {
  Metadata about = read_metadata(model);
  const auto count = [&](const char* key) { return to_integer(about[key]).value_or(0); };
  return {count("games"), count("positions"), count("steps"),
          to_real(about["seconds"]).value_or(0)};
}

RunStatus status_of(const RunFolder& run, const Settings& settings) {
  // A trainer saves its last state before it lets go of the lock, so the lock is asked first.
  RunStatus status{run.is_training(), {budget_of(settings)}};
  if (const std::optional<RunState> saved = saved_progress(run))
    return {status.training, saved->plan, saved->totals};
  try {
    status.totals = totals_in(run.model());
  } catch (const Error&) {
    // Nothing has been saved yet.
  }
  return status;
}

}  // namespace kingmaker

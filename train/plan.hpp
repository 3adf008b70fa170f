#pragma once

#include <algorithm>

#include "nn/model.hpp"
#include "train/settings.hpp"

namespace kingmaker {

/// An amount of training, in games or in seconds.
struct Budget {
  bool in_games = false;
  double amount = 0;

  double spent_by(const Totals& totals) const {
    return in_games ? static_cast<double>(totals.games) : totals.seconds;
  }
  bool operator==(const Budget&) const = default;
};

inline Budget budget_of(const Settings& settings) {
  return settings.games > 0 ? Budget{true, static_cast<double>(settings.games)}
                            : Budget{false, settings.seconds};
}

/// Where a run is going, and the schedule of its learning rate on the way.
struct Plan {
  static constexpr int kWarmUpSteps = 100;

  Budget budget;
  double origin = 0;        ///< What the run had spent when this plan was made.
  double origin_share = 0;  ///< How far the schedule had got by then.
  int64_t warm_from = 0;    ///< The step at which the schedule began.

  double left(const Totals& totals) const {
    return std::max(0.0, origin + budget.amount - budget.spent_by(totals));
  }
  bool finished(const Totals& totals) const { return left(totals) == 0; }
  /// The games of the round that follows those in `ordered`, where a whole round has `games`.
  int round_of(int games, const Totals& ordered) const {
    if (finished(ordered)) return 0;
    return budget.in_games ? static_cast<int>(std::min<double>(games, left(ordered))) : games;
  }

  /// From 0 at the start of the schedule to 1 at its end.
  double share_done(const Totals& totals) const {
    return 1 - (1 - origin_share) * left(totals) / budget.amount;
  }

  /// The learning rate over its peak: a short warm-up, level to half way, then down to nothing.
  double rate_factor(const Totals& totals) const {
    const double warmth = static_cast<double>(totals.steps - warm_from + 1) / kWarmUpSteps;
    return std::min({warmth, 1.0, 2 * (1 - share_done(totals))});
  }

  /// The plan once the user asks for `wanted`. A finished run is extended by it on a new schedule.
  /// An interrupted one has that much left, unless it is what was asked for before.
  Plan revised(const Budget& wanted, const Totals& totals) const {
    if (finished(totals)) return {wanted, wanted.spent_by(totals), 0, totals.steps};
    if (wanted == budget) return *this;
    return {wanted, wanted.spent_by(totals), share_done(totals), warm_from};
  }
};

}  // namespace kingmaker

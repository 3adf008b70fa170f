#include "train/reporter.hpp"

#include <algorithm>

#include "arena/live_game.hpp"
#include "records/pdn/writer.hpp"
#include "train/resources.hpp"

namespace kingmaker {

Reporter::Reporter(SharedRules rules, const Settings& settings, Run& run,
                   std::function<void(const Metrics&)> on_progress)
    : rules_(std::move(rules)),
      batch_(settings.learner.batch),
      cores_(cores_for(settings)),
      run_(&run),
      on_progress_(std::move(on_progress)),
      events_(run.folder().events_folder(), run.totals().steps),
      interval_{run.totals()} {}

void Reporter::note(const Delivery& delivery, const LearnerRound& round) {
  interval_.loss_sums.value += round.loss_sums.value;
  interval_.loss_sums.policy += round.loss_sums.policy;
  interval_.waited += round.waited;
  interval_.seconds = interval_.clock.seconds();
  interval_.spun += round.spun;
  interval_.core_seconds = std::max(cpu_seconds() - interval_.cpu_start - interval_.spun, 0.0);
  if (delivery.played.games == 0) return;
  if (delivery.lag) interval_.lag = interval_.lag.value_or(Lag()).merged(*delivery.lag);
  interval_.decisive_games += delivery.played.decisive_games;
  interval_.plies += delivery.played.plies;
  interval_.latest_game = delivery.played.longest_game;
}

void Reporter::report(const std::optional<Score>& score, double learning_rate) {
  const Totals& totals = run_->totals();
  const double pause = std::clamp(totals.seconds / 600, 1.0, 10.0);
  if (totals.seconds - interval_.start.seconds < pause && !score && !run_->finished()) return;
  Metrics row = metrics();
  row.learning_rate = learning_rate;
  if (score) {
    row.probe = score->match.score();
    row.probe_games = score->match.games;
    row.probe_opponent_steps = score->opponent_steps;
  }
  std::string game;
  if (totals.games > interval_.start.games) {
    const LiveGame table(rules_, Opening{.moves = interval_.latest_game}, {});
    game = to_pdn(table.record(std::vector<std::string>(rules_->info().seats(), "self-play")));
  }
  run_->write([row, game, events = events_, folder = run_->folder()] {
    if (!game.empty()) write_file(folder.recent_game(), game);
    append_metrics(folder.metrics(), row);
    events.add(row.totals.steps, numbers_of(row));
  });
  on_progress_(row);
  interval_ = {totals};
}

Metrics Reporter::metrics() const {
  const Totals& totals = run_->totals();
  const Plan& plan = run_->plan();
  const Totals& start = interval_.start;
  const double seconds = totals.seconds - start.seconds;
  const double games = std::max(static_cast<double>(totals.games - start.games), 1.0);
  const auto steps = static_cast<double>(totals.steps - start.steps);
  Metrics row{
      .totals = totals,
      .share_done = plan.share_done(totals),
      .seconds_left = plan.left(totals) * (plan.budget.in_games ? seconds / games : 1),
      .positions_per_second = static_cast<double>(totals.positions - start.positions) / seconds,
      .decisive_share = static_cast<double>(interval_.decisive_games) / games,
      .game_plies = static_cast<double>(interval_.plies) / games,
      .window_positions = run_->samples().size(),
      .samples_per_second = steps * batch_ / seconds,
      .lag = interval_.lag,
      .load = {std::min(interval_.core_seconds / (cores_ * interval_.seconds), 1.0),
               interval_.waited / interval_.seconds}};
  if (steps > 0)
    row.losses = {interval_.loss_sums.value / steps, interval_.loss_sums.policy / steps};
  return row;
}

}  // namespace kingmaker

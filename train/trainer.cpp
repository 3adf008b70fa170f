#include "train/trainer.hpp"

#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>

#include "io/error.hpp"
#include "io/threads.hpp"

namespace kingmaker {
namespace {

// The streams of random numbers under the run's seed.
constexpr uint64_t kGameSeeds = 1;
constexpr uint64_t kBatchSeeds = 2;

/// Returns the settings with the game's defaults filled in, unless they cannot be trained.
Settings checked(Settings settings, const GameInfo& game, const std::optional<Budget>& budget) {
  settings.game = game.name;
  settings.rules = game.options;
  require_room(settings, game);
  require_learner();
  if (!settings.learner.data.empty() && (settings.games > 0 || (budget && budget->in_games)))
    throw UsageError("a run on saved samples plays no games, so give it a time");
  return settings;
}

[[noreturn]] void refuse_empty_run(int64_t games, double seconds) {
  if (games > 0) {
    throw Error(
        "every game that ended did so within its random opening, so nothing was learned; play "
        "more games, or lower selfplay.opening_plies");
  }
  throw Error(
      "no game ended in {:.3g} s, so nothing was learned; give the run more time, or lower "
      "search.simulations",
      seconds);
}

/// The number of pieces at which to divide a phase, so that its smaller part is as large as can be.
/// Empty if none has samples with different numbers.
std::optional<int> best_division(const Phases& phases, const ReplayWindow& samples) {
  std::optional<int> best;
  int64_t largest = 0;
  const auto [fewest, end] = samples.phase();
  for (int pieces = fewest + 1; pieces < end; ++pieces) {
    const Phase whole = phases.of(phases.expert_for(pieces));
    const int64_t smaller =
        std::min(samples.size_of({whole.fewest, pieces}), samples.size_of({pieces, whole.end}));
    if (smaller > largest) std::tie(best, largest) = std::pair(pieces, smaller);
  }
  return best;
}

}  // namespace

Trainer::Trainer(SharedRules rules, Settings settings, const Path& folder,
                 std::optional<Budget> budget, TrainingObserver observer, const Model* initial)
    : rules_(std::move(rules)),
      settings_(checked(std::move(settings), rules_->info(), budget)),
      observer_(std::move(observer)),
      placement_(placement_of(settings_)),
      saved_(settings_.learner.data.empty()
                 ? std::nullopt
                 : std::make_optional<SavedSupply>(settings_, rules_->info())),
      run_(rules_->info(), settings_, placement_, folder, budget, observer_.on_warning, initial,
           saved_ ? &saved_->samples() : nullptr) {}

void Trainer::train(const std::atomic<bool>& stop) {
  if (saved_) return train(*saved_, stop);
  LocalSupply supply(rules_, settings_, placement_);
  train(supply, stop);
}

void Trainer::train(Supply& supply, const std::atomic<bool>& stop) {
  if (finished()) return;
  std::optional<TaughtSupply> taught;
  if (const auto& teacher = run_.teacher())
    taught.emplace(supply, *teacher, settings_.teacher_positions);
  Scorer scorer(rules_, settings_, placement_, run_, observer_.on_warning);
  Reporter reporter(rules_, settings_, run_, observer_.on_progress);
  const double earlier_seconds = totals().seconds;
  run_rounds(taught ? *taught : supply, scorer, reporter, stop);
  if (finished()) {
    const double seconds = totals().seconds - earlier_seconds;
    if (totals().steps == 0) refuse_empty_run(totals().games, seconds);
    tbb::task_arena(threads_for(settings_)).execute([&] {
      final_score_ = scorer.measure_finally(seconds, stop);
    });
    reporter.report(final_score_, rate(plan(), totals()));
  }
  run_.save();
}

/// The learner trains on the rounds that have come, while the next two are played. So players
/// always have games, and which weights play a round does not depend on how fast anything was.
void Trainer::run_rounds(Supply& supply, Scorer& scorer, Reporter& reporter,
                         const std::atomic<bool>& stop) {
  const double began = now();
  const double earlier_seconds = totals().seconds;
  std::atomic<double> deadline = INFINITY;
  const auto is_over = [&] { return stop || now() >= deadline; };
  std::optional<Alarm> over;
  Learner learner(run_.model(), run_.state().learner, settings_.learner,
                  placement_.on_cpu() ? slices_for(settings_) : 1, placement_);
  ThreadPool pool(threads_for(settings_),
                  [&](const Enough& enough) { return supply.work(enough); });
  games_ordered_ = totals().games;
  order(supply, run_.earlier_model(), pool);
  while (true) {
    deadline = now() + seconds_for_round();
    if (!over || over->flag()) over.emplace(INFINITY, is_over);
    order(supply, run_.model(), pool);
    grow(learner);
    LearnerRound round = learn(learner, pool, over->flag());
    const Stopwatch waiting;
    pool.play_until([&] { return supply.ready() || over->flag(); });
    round.waited = waiting.seconds();
    round.spun = pool.take_spun_seconds();
    if (stop) return;
    Delivery games = supply.take();
    reporter.note(games, round);
    run_.advance(std::move(games), round.steps, learner.state(), earlier_seconds + now() - began);
    if (finished()) return;
    run_.save_in_time();
    reporter.report(scorer.tend(pool, now() - began, is_over), rate(plan(), totals()));
  }
}

void Trainer::order(Supply& supply, const Model& player, ThreadPool& pool) {
  Totals ordered = totals();
  ordered.games = games_ordered_;
  const auto guided = static_cast<double>(settings_.guided_games);
  // Each expert learns as much between two rounds as a single one would.
  const Order order{
      plan().round_of(settings_.round_games * Phases(player.tensors).experts(), ordered),
      substream(substream(settings_.seed, kGameSeeds), ordered.games),
      guided > 0 ? std::max(1 - static_cast<double>(ordered.games) / guided, 0.0) : 0};
  supply.order(player, order);
  games_ordered_ += order.games;
  pool.wake();
}

void Trainer::grow(Learner& learner) const {
  const int experts = learner.phases().experts();
  if (experts >= settings_.most_experts() ||
      totals().positions < experts * settings_.expert_positions)
    return;
  if (const auto pieces = best_division(learner.phases(), run_.samples()))
    learner.divide_at(*pieces);
}

LearnerRound Trainer::learn(Learner& learner, ThreadPool& pool,
                            const std::atomic<bool>& over) const {
  // The schedule has run out for a plan that still owes its learning, so that only warms up.
  Plan schedule = plan();
  if (schedule.finished(totals())) schedule = schedule.revised(schedule.budget, totals());
  const GameInfo& game = rules_->info();
  Totals at = totals();
  for (const int64_t end = at.steps + steps_due(); at.steps < end; ++at.steps) {
    if (over && at.steps > plan().warm_from) break;
    const uint64_t seed = substream(substream(settings_.seed, kBatchSeeds), at.steps);
    const int expert = learner.phases().expert_for(run_.samples().draw_pieces(Random(seed)));
    const Phase phase = learner.phases().of(expert);
    const auto feed = [&](int slice, int rows, Batch& batch) {
      run_.samples().draw(game.encoding, rows, Random(substream(seed, slice)), batch, phase);
      if (settings_.learner.symmetry)
        apply_symmetries(game.encoding, game.symmetries, Random(substream(~seed, slice)), batch);
    };
    learner.step(feed, at.steps, rate(schedule, at), std::bind_front(&ThreadPool::share, &pool),
                 expert);
  }
  return {static_cast<int>(at.steps - totals().steps), learner.take_losses()};
}

int Trainer::steps_due() const {
  if (run_.samples().size() == 0) return 0;
  return std::max(static_cast<int>(run_.state().samples_owed / settings_.learner.batch),
                  plan().finished(totals()) ? 1 : 0);
}

/// A few new games must not outweigh the many that an initial model has learned from.
double Trainer::rate(const Plan& schedule, const Totals& at) const {
  const auto own = static_cast<double>(std::max<int64_t>(at.positions, 1));
  return settings_.learner.rate * schedule.rate_factor(at) *
         (own / (own + static_cast<double>(settings_.learner.inherited_positions)));
}

double Trainer::now() const { return settings_.clock == "cpu" ? cpu_seconds() : age_.seconds(); }

/// Until there are samples, a round leaves half of the time for learning from them.
double Trainer::seconds_for_round() const {
  constexpr double kLeastSeconds = 0.05;
  if (plan().budget.in_games) return INFINITY;
  return std::max(plan().left(totals()) / (run_.samples().size() == 0 ? 2 : 1), kLeastSeconds);
}

}  // namespace kingmaker

#include "train/trainer.hpp"

#include <tbb/parallel_invoke.h>
#include <tbb/task_arena.h>
#include <unistd.h>

#include <algorithm>

#include "arena/pdn/writer.hpp"
#include "arena/table.hpp"
#include "engine/error.hpp"
#include "nn/native.hpp"
#include "nn/torch/evaluator.hpp"
#include "train/config.hpp"

namespace kingmaker {
namespace {

// The streams of random numbers under the run's seed.
constexpr uint64_t kGameSeeds = 1;
constexpr uint64_t kBatchSeeds = 2;

int games_in_flight(const Settings& settings) {
  return settings.evaluator == "torch" ? settings.games_in_flight : 1;
}

/// Returns the settings with the game's defaults filled in, unless they cannot fit in memory.
Settings checked(Settings settings, const GameInfo& game) {
  settings.game = game.name;
  settings.rules = game.options;
  const double activations =
      24.0 * settings.learner.batch * (settings.network.width + game.encoding.features);
  const double trees = 1000.0 * static_cast<double>(settings.episode.search.simulations) *
                       games_in_flight(settings) * threads_for(settings);
  const double needed = settings.replay.megabytes * 0x1p20 + activations + trees;
  const double present =
      static_cast<double>(::sysconf(_SC_PHYS_PAGES)) * static_cast<double>(::sysconf(_SC_PAGESIZE));
  if (needed > present) {
    throw UsageError(
        "these settings need about {:.1f} GB and this machine has {:.1f} GB: lower "
        "replay.megabytes, learner.batch or selfplay.games_in_flight",
        needed / 1e9, present / 1e9);
  }
  return settings;
}

}  // namespace

int threads_for(const Settings& settings) {
  return settings.threads > 0 ? settings.threads : tbb::this_task_arena::max_concurrency();
}

int slices_for(const Settings& settings, int threads) {
  constexpr int kLeastRows = 512;  // below this, the fixed cost of a slice outweighs its help
  return std::clamp(settings.learner.batch / kLeastRows, 1, threads);
}

Trainer::Trainer(SharedRules rules, Settings settings, const Path& folder,
                 std::optional<Budget> budget, TrainingObserver observer)
    : rules_(std::move(rules)),
      settings_(checked(std::move(settings), rules_->info())),
      observer_(std::move(observer)),
      blank_(untrained_model(rules_->info(), settings_.network, settings_.seed)),
      folder_(folder),
      lock_(folder_.lock()),
      store_(folder_, rules_->info()) {
  blank_.config = config_text(settings_, /*comments=*/false);
  state_.learner.weights = std::exchange(blank_.tensors, {});
  open(budget);
}

void Trainer::open(std::optional<Budget> budget) {
  if (folder_.holds_run()) {
    Settings saved;
    apply_assignments(read_config(folder_.config()), saved);
    require_resumable(saved, settings_);
  }
  if (auto saved = store_.load(window_, observer_.on_warning)) {
    state_ = std::move(*saved);
    if (budget) state_.plan = state_.plan.revised(*budget, state_.totals);
  } else if (std::filesystem::exists(folder_.model())) {
    throw Error("{} has a model but nothing to resume from; choose another folder with --out",
                folder_.root().string());
  } else {
    state_.plan.budget = budget.value_or(budget_of(settings_));
  }
  if (finished()) {
    // A trainer that was killed may have saved its last state and not yet the model from it.
    if (!is_published()) publish();
    return;
  }
  write_file(folder_.config(), config_text(settings_, /*comments=*/true));
  rewind_metrics(folder_.metrics(), state_.totals);
  save();
}

void Trainer::train(const std::atomic<bool>& stop) {
  if (finished()) return;
  tbb::task_arena(threads_for(settings_)).execute([&] { run_rounds(stop); });
  save();
}

/// In each round the learner trains on the window while self-play, with the weights of the round
/// before, plays new games for it. A thread that runs out of one kind of work takes up the other.
void Trainer::run_rounds(const std::atomic<bool>& stop) {
  const Stopwatch clock;
  const double earlier_seconds = totals().seconds;
  SelfPlay selfplay(rules_, settings_.episode, games_in_flight(settings_));
  Learner learner(model(), state_.learner, settings_.learner,
                  slices_for(settings_, threads_for(settings_)));
  Probe probe(rules_, settings_.probe);
  interval_ = {totals()};
  for (double saved_at = earlier_seconds;;) {
    const EvaluatorSource player = network();
    const uint64_t seed = substream(substream(settings_.seed, kGameSeeds), totals().games);
    const int steps =
        window_.size() > 0 ? static_cast<int>(state_.samples_owed / settings_.learner.batch) : 0;
    std::optional<Harvest> harvest;
    std::optional<Losses> losses;
    tbb::parallel_invoke(
        [&] { harvest = selfplay.play(player, games_for_round(), seed, stop, guidance()); },
        [&] { losses = learn(learner, steps, stop); });
    if (!harvest || !losses) return;
    absorb(std::move(*harvest), steps, *losses, learner.state());

    state_.totals.seconds = earlier_seconds + clock.seconds();
    if (finished()) {
      final_probe_ = probe.measure_finally(network(), clock.seconds(), stop);
      return report(final_probe_);
    }
    report(probe.measure_if_due(player, clock.seconds(), stop));
    // Strength changes fastest at first, so the first checkpoints come at doubling times.
    if (totals().seconds - saved_at >=
        std::min(settings_.checkpoint_seconds, std::max(saved_at, 2.0))) {
      save();
      saved_at = totals().seconds;
    }
  }
}

/// Returns the sums of the losses, or nothing if it was stopped.
std::optional<Losses> Trainer::learn(Learner& learner, int steps,
                                     const std::atomic<bool>& stop) const {
  Losses sums;
  for (Totals at = totals(); at.steps < totals().steps + steps; ++at.steps) {
    if (stop) return std::nullopt;
    const uint64_t seed = substream(substream(settings_.seed, kBatchSeeds), at.steps);
    const auto feed = [&](int slice, int rows, Batch& batch) {
      window_.draw(blank_.encoding, rows, Random(substream(seed, slice)), batch);
    };
    const Losses losses =
        learner.step(feed, at.steps, settings_.learner.rate * plan().rate_factor(at));
    sums.value += losses.value;
    sums.policy += losses.policy;
  }
  return sums;
}

void Trainer::absorb(Harvest harvest, int steps, const Losses& loss_sums, LearnerState learned) {
  const int positions = harvest.samples.size();
  state_.learner = std::move(learned);
  state_.totals.games += harvest.games;
  state_.totals.positions += positions;
  state_.totals.steps += steps;
  state_.samples_owed +=
      positions * settings_.learner.reuse - static_cast<double>(steps) * settings_.learner.batch;
  interval_.loss_sums.value += loss_sums.value;
  interval_.loss_sums.policy += loss_sums.policy;
  interval_.decisive_games += harvest.decisive_games;
  interval_.plies += harvest.plies;
  interval_.latest_game = std::move(harvest.longest_game);
  window_.add(std::move(harvest.samples));
  window_.trim(settings_.replay, totals().positions);
  store_.spill(window_);
}

int Trainer::games_for_round() const {
  if (!plan().budget.in_games) return settings_.round_games;
  return static_cast<int>(std::min<double>(settings_.round_games, plan().left(totals())));
}

double Trainer::guidance() const {
  if (totals().games >= settings_.guided_games) return 0;
  return 1 - static_cast<double>(totals().games) / static_cast<double>(settings_.guided_games);
}

Model Trainer::model() const {
  Model model = blank_;
  model.tensors = state_.learner.weights;
  model.trained = totals();
  return model;
}

EvaluatorSource Trainer::network() const {
  return settings_.evaluator == "torch" ? torch_network(model()) : native_network(model());
}

/// Reports every second, or more rarely as a long run goes on, and whenever there is a score.
void Trainer::report(const std::optional<MatchResult>& probe) {
  const Totals& start = interval_.start;
  const double seconds = totals().seconds - start.seconds;
  if (seconds < std::clamp(totals().seconds / 600, 1.0, 10.0) && !probe && !finished()) return;
  const auto games = static_cast<double>(totals().games - start.games);
  const auto steps = static_cast<double>(totals().steps - start.steps);
  Metrics metrics{
      .totals = totals(),
      .share_done = plan().share_done(totals()),
      .seconds_left = plan().left(totals()) * (plan().budget.in_games ? seconds / games : 1),
      .positions_per_second = static_cast<double>(totals().positions - start.positions) / seconds,
      .learning_rate = settings_.learner.rate * plan().rate_factor(totals()),
      .decisive_share = static_cast<double>(interval_.decisive_games) / games,
      .game_plies = static_cast<double>(interval_.plies) / games,
      .window_positions = window_.size()};
  if (steps > 0)
    metrics.losses = {interval_.loss_sums.value / steps, interval_.loss_sums.policy / steps};
  if (probe) {
    metrics.probe = probe->score();
    metrics.probe_games = probe->games;
  }
  write_recent_game();
  append_metrics(folder_.metrics(), metrics);
  observer_.on_progress(metrics);
  interval_ = {totals()};
}

void Trainer::write_recent_game() const {
  const Table table(rules_, Opening{.moves = interval_.latest_game}, {});
  const std::vector<std::string> names(rules_->info().seats(), "self-play");
  write_file(folder_.recent_game(), to_pdn(table.record(names)));
}

void Trainer::save() {
  store_.save(state_, window_);
  publish();
}

bool Trainer::is_published() const {
  try {
    return load_model(folder_.model()).tensors == state_.learner.weights;
  } catch (const Error&) {
    return false;
  }
}

void Trainer::publish() const {
  const std::string bytes = encode_model(model());
  if (totals().steps > 0) {
    make_folder(folder_.checkpoint_folder());
    write_file(folder_.checkpoint(totals().steps), bytes);
    folder_.thin_checkpoints(settings_.checkpoints_kept);
  }
  write_file(folder_.model(), bytes);
}

}  // namespace kingmaker

#include "train/trainer.hpp"

#include <tbb/parallel_invoke.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "arena/pdn/writer.hpp"
#include "arena/table.hpp"
#include "engine/error.hpp"
#include "train/config.hpp"
#include "train/sample_folder.hpp"

namespace kingmaker {
namespace {

// The streams of random numbers under the run's seed.
constexpr uint64_t kGameSeeds = 1;
constexpr uint64_t kBatchSeeds = 2;

/// Returns the settings with the game's defaults filled in, unless they cannot fit in memory.
Settings checked(Settings settings, const GameInfo& game) {
  settings.game = game.name;
  settings.rules = game.options;
  require_room(settings, game);
  if (!settings.learner.data.empty() && settings.games > 0)
    throw UsageError("a run on saved samples plays no games, so give it a time");
  return settings;
}

std::optional<ReplayWindow> saved_samples(const Settings& settings, const GameInfo& game) {
  if (settings.learner.data.empty()) return std::nullopt;
  ReplayWindow window;
  size_t bytes = 0;
  SampleFolder(settings.learner.data).read(game, [&](Samples samples) {
    if ((bytes += samples.bytes()) >> 20 >= static_cast<size_t>(settings.replay.megabytes)) {
      throw UsageError("the samples in {} take more than replay.megabytes, which is {}",
                       settings.learner.data, settings.replay.megabytes);
    }
    window.add(std::move(samples));
  });
  return window;
}

Model first_model(const GameInfo& game, const Settings& settings, const Model* initial) {
  Model model = untrained_model(game, settings.network, settings.seed);
  if (initial == nullptr) return model;
  require_fit(*initial, game);
  for (auto& [name, tensor] : model.tensors) {
    if (initial->tensors.size() != model.tensors.size() || !initial->tensors.contains(name) ||
        initial->tensors.at(name).shape != tensor.shape) {
      throw UsageError("the settings under [network] are not those of the initial model");
    }
    tensor = initial->tensors.at(name);
  }
  return model;
}

}  // namespace

Trainer::Trainer(SharedRules rules, Settings settings, const Path& folder,
                 std::optional<Budget> budget, TrainingObserver observer, const Model* initial)
    : rules_(std::move(rules)),
      settings_(checked(std::move(settings), rules_->info())),
      observer_(std::move(observer)),
      placement_(placement_of(settings_)),
      data_(saved_samples(settings_, rules_->info())),
      blank_(first_model(rules_->info(), settings_, initial)),
      folder_(folder),
      lock_(folder_.lock()),
      store_(folder_, rules_->info()) {
  blank_.config = config_text(settings_, /*comments=*/false);
  state_.learner.weights = std::exchange(blank_.tensors, {});
  open(budget);
}

void Trainer::open(std::optional<Budget> budget) {
  if (data_ && budget && budget->in_games)
    throw UsageError("a run on saved samples plays no games, so give it a time");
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
  // A trainer that was killed may have saved its last state and not yet the model from it.
  // An unfinished run is saved below in any case, and asks only to hear of damaged or newer files.
  const bool published = is_published();
  if (finished()) {
    if (!published) publish();
    return;
  }
  write_file(folder_.config(), config_text(settings_, /*comments=*/true));
  rewind_metrics(folder_.metrics(), state_.totals);
  events_.emplace(folder_.events_folder(), totals().steps);
  if (data_) state_.totals.positions = data_->size();
  save();
}

void Trainer::train(const std::atomic<bool>& stop) {
  LocalSupply supply(rules_, settings_, placement_);
  train(supply, stop);
}

void Trainer::train(Supply& supply, const std::atomic<bool>& stop) {
  if (finished()) return;
  tbb::task_arena(threads_for(settings_)).execute([&] { run_rounds(supply, stop); });
  save();
}

/// In each round the learner trains on the window while self-play, with the weights of the round
/// before, plays new games for it. A thread that runs out of one kind of work takes up the other.
void Trainer::run_rounds(Supply& supply, const std::atomic<bool>& stop) {
  const Stopwatch clock;
  const double earlier_seconds = totals().seconds;
  Learner learner(model(), state_.learner, settings_.learner,
                  placement_.on_cpu() ? slices_for(settings_, threads_for(settings_)) : 1,
                  placement_);
  Probe probe(rules_, settings_.probe);
  interval_ = {totals()};
  for (double saved_at = earlier_seconds;;) {
    const Stopwatch round;
    const uint64_t seed = substream(substream(settings_.seed, kGameSeeds), totals().games);
    const int steps = steps_for_round();
    std::optional<Delivery> games;
    std::optional<Losses> losses;
    tbb::parallel_invoke(
        [&] {
          games = data_ ? Delivery()
                        : supply.gather(model(), {games_for_round(), seed, guidance()}, stop);
        },
        [&] { losses = learn(learner, steps, stop); });
    if (!games || !losses) return;
    absorb(std::move(*games), steps, *losses, learner.state());

    state_.totals.seconds = earlier_seconds + clock.seconds();
    if (finished()) {
      final_probe_ = probe.measure_finally(network(), clock.seconds(), stop);
      return report(final_probe_);
    }
    report(probe.due(clock.seconds()) ? probe.measure(network(), clock.seconds(), stop)
                                      : std::nullopt);
    // Strength changes fastest at first, so the first checkpoints come at doubling times.
    // A save comes before the round that would overrun the interval.
    if (totals().seconds + round.seconds() - saved_at >=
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
      lessons().draw(blank_.encoding, rows, Random(substream(seed, slice)), batch);
    };
    const Losses losses =
        learner.step(feed, at.steps, settings_.learner.rate * plan().rate_factor(at));
    sums.value += losses.value;
    sums.policy += losses.policy;
  }
  return sums;
}

void Trainer::absorb(Delivery delivery, int steps, const Losses& loss_sums, LearnerState learned) {
  Harvest& harvest = delivery.harvest;
  const int positions = harvest.samples.size();
  state_.learner = std::move(learned);
  state_.totals.games += harvest.games;
  state_.totals.positions += positions;
  state_.totals.steps += steps;
  interval_.loss_sums.value += loss_sums.value;
  interval_.loss_sums.policy += loss_sums.policy;
  if (data_) return;
  state_.samples_owed +=
      positions * settings_.learner.reuse - static_cast<double>(steps) * settings_.learner.batch;
  if (delivery.lag) interval_.lag = interval_.lag.value_or(Lag()).merged(*delivery.lag);
  interval_.decisive_games += harvest.decisive_games;
  interval_.plies += harvest.plies;
  interval_.latest_game = std::move(harvest.longest_game);
  window_.add(std::move(harvest.samples));
  window_.trim(settings_.replay, totals().positions);
  store_.spill(window_);
}

int Trainer::steps_for_round() const {
  constexpr int kStepsOnSavedSamples = 32;
  if (data_) return kStepsOnSavedSamples;
  return window_.size() > 0 ? static_cast<int>(state_.samples_owed / settings_.learner.batch) : 0;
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
  return selfplay_network(model(), settings_, placement_);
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
      .decisive_share = static_cast<double>(interval_.decisive_games) / std::max(games, 1.0),
      .game_plies = static_cast<double>(interval_.plies) / std::max(games, 1.0),
      .window_positions = lessons().size(),
      .samples_per_second = steps * settings_.learner.batch / seconds,
      .lag = interval_.lag};
  if (steps > 0)
    metrics.losses = {interval_.loss_sums.value / steps, interval_.loss_sums.policy / steps};
  if (probe) {
    metrics.probe = probe->score();
    metrics.probe_games = probe->games;
  }
  if (!data_) write_recent_game();
  append_metrics(folder_.metrics(), metrics);
  if (events_) events_->add(totals().steps, numbers_of(metrics));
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
  const auto is_current = [&](const Path& path) {
    try {
      return std::filesystem::exists(path) && load_model(path).tensors == state_.learner.weights;
    } catch (const NewerFormat&) {
      throw;
    } catch (const Error& error) {
      observer_.on_warning(fmt::format("{}; writing it again from the saved state", error.what()));
      return false;
    }
  };
  const bool has_checkpoint = totals().steps == 0 || is_current(folder_.checkpoint(totals().steps));
  return is_current(folder_.model()) && has_checkpoint;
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

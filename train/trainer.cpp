#include "train/trainer.hpp"

#include <tbb/parallel_invoke.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "arena/table.hpp"
#include "io/error.hpp"
#include "io/text.hpp"
#include "nn/native.hpp"
#include "records/pdn/writer.hpp"
#include "train/config.hpp"
#include "train/resumption.hpp"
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
  require_learner();
  if (!settings.learner.data.empty() && settings.games > 0)
    throw UsageError("a run on saved samples plays no games, so give it a time");
  return settings;
}

std::optional<ReplayWindow> saved_samples(const Settings& settings, const GameInfo& game) {
  if (settings.learner.data.empty()) return std::nullopt;
  if (!std::filesystem::exists(settings.learner.data))
    throw Error("there are no samples in {}; say where they are with --data",
                settings.learner.data);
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

Model first_model(const GameInfo& game, const Settings& settings, const Model* initial) {
  Model model = untrained_model(game, settings.network, settings.seed);
  if (initial == nullptr) return model;
  require_fit(*initial, game);
  if (settings.teacher_positions > 0 && is_another_network(*initial, settings)) return model;
  Settings its_own = settings;
  its_own.network = with_sizes_of(settings.network, initial->architecture);
  for (const Conflict& conflict : fixed_conflicts(its_own, settings)) {
    throw UsageError("{} is {}, and that of the initial model is {}", conflict.key, conflict.wanted,
                     conflict.saved);
  }
  for (auto& [name, tensor] : model.tensors) tensor = initial->tensors.at(name);
  return model;
}

/// Refuses a run of other settings before even its lock is made.
Descriptor lock_for(const RunFolder& folder, const Settings& settings) {
  if (folder.holds_run()) require_resumable(saved_settings(folder), settings);
  return folder.lock();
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
      lock_(lock_for(folder_, settings_)),
      store_(folder_, rules_->info()) {
  blank_.config = config_text(settings_, /*comments=*/false);
  state_.learner.weights = std::exchange(blank_.tensors, {});
  if (initial != nullptr && is_another_network(*initial, settings_)) teacher_ = *initial;
  open(budget);
}

void Trainer::open(std::optional<Budget> budget) {
  if (data_ && budget && budget->in_games)
    throw UsageError("a run on saved samples plays no games, so give it a time");
  if (auto saved = store_.load(window_, observer_.on_warning)) {
    for (const auto& [name, tensor] : state_.learner.weights) {
      const auto found = saved->learner.weights.find(name);
      if (found != saved->learner.weights.end() && found->second.shape == tensor.shape) continue;
      throw Error("the saved state in {} is of another network than [network] describes: see {}",
                  folder_.root().string(), name);
    }
    sound_weights_ = std::move(state_.learner.weights);
    state_ = std::move(*saved);
    if (budget) state_.plan = state_.plan.revised(*budget, state_.totals);
  } else {
    require_nothing_trained(folder_);
    state_.plan.budget = budget.value_or(budget_of(settings_));
  }
  // A trainer that was killed may have saved its last state and not yet the model from it.
  // An unfinished run is saved below in any case, and asks only to hear of damaged or newer files.
  const bool published = is_published();
  if (published && load_model(folder_.model()).tensors == state_.learner.weights)
    unrounded_step_ = totals().steps;
  if (finished()) {
    if (!published) publish();
    return;
  }
  if (totals().steps > 0) go_back_to_sound_weights();
  sound_weights_ = state_.learner.weights;
  write_file(folder_.config(), config_text(settings_, /*comments=*/true));
  keep_teacher();
  rewind_metrics(folder_.metrics(), state_.totals);
  events_.emplace(folder_.events_folder(), totals().steps);
  if (data_) state_.totals.positions = data_->size();
  save();
}

/// A run has its own copy, so that it can be resumed whatever becomes of the original.
void Trainer::keep_teacher() {
  if (teacher_) return save_model(*teacher_, folder_.teacher());
  if (totals().positions >= settings_.teacher_positions) return;
  try {
    Model saved = load_model(folder_.teacher());
    require_fit(saved, rules_->info());
    teacher_ = std::move(saved);
  } catch (const Error& error) {
    observer_.on_warning(fmt::format("{}; going on without a teacher", error.what()));
  }
}

/// This release saves no wreck, but an earlier one may have. Its games are worthless too.
void Trainer::go_back_to_sound_weights() {
  const SoundnessTest test = soundness_test();
  if (!test.is_wreck(network(state_.learner.weights))) return;
  std::string source = "the first weights";
  std::vector<Path> newest_first = folder_.checkpoints();
  std::ranges::reverse(newest_first);
  for (const Path& path : newest_first) {
    try {
      Tensors weights = load_model(path).tensors;
      if (test.is_wreck(network(weights))) continue;
      sound_weights_ = std::move(weights);
      source = path.string();
      break;
    } catch (const Error& error) {
      observer_.on_warning(error.what());
    }
  }
  observer_.on_warning("the saved weights are ruined; going back to " + source);
  state_.learner = {sound_weights_};
  state_.plan.warm_from = totals().steps;
  state_.samples_owed = 0;
  window_ = ReplayWindow(window_.end_round());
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

void Trainer::run_rounds(Supply& supply, const std::atomic<bool>& stop) {
  const double began = now();
  const auto elapsed = [&] { return now() - began; };
  const double earlier_seconds = totals().seconds;
  Learner learner(model(), state_.learner, settings_.learner,
                  placement_.on_cpu() ? slices_for(settings_, threads_for(settings_)) : 1,
                  placement_);
  Probe probe(rules_, settings_.probe, settings_.batched());
  recall_opponent(probe);
  interval_ = {totals()};
  for (double saved_at = earlier_seconds;;) {
    const double round_began = now();
    if (!run_round(supply, learner, stop)) return;
    state_.totals.seconds = earlier_seconds + elapsed();
    if (finished() && totals().steps == 0) refuse_empty_run(totals().games, elapsed());
    if (finished()) {
      final_probe_ = probe.measure_finally(network(state_.learner.weights), elapsed(), stop);
      return report(final_probe_);
    }
    std::optional<MatchResult> score;
    if (probe.due(elapsed())) {
      const Alarm time_up = end_of_round(stop);
      score = probe.measure(network(state_.learner.weights), elapsed(), time_up.flag());
      state_.totals.seconds = earlier_seconds + elapsed();
    }
    report(score);
    if (probe.has_swept() && totals().steps > 0) {
      save_model(model(), folder_.opponent());
      recall_opponent(probe);
    }
    // Strength changes fastest at first, so the first checkpoints come at doubling times.
    // A save comes before the round that would overrun the interval.
    if (totals().seconds + (now() - round_began) - saved_at >=
        std::min(settings_.checkpoint_seconds, std::max(saved_at, 2.0))) {
      save();
      saved_at = totals().seconds;
    }
  }
}

void Trainer::recall_opponent(Probe& probe) {
  if (!std::filesystem::exists(folder_.opponent())) return;
  try {
    const Model former = load_model(folder_.opponent());
    require_fit(former, rules_->info());
    probe.take_on(selfplay_network(former, settings_, placement_));
    opponent_steps_ = former.trained.steps;
  } catch (const Error& error) {
    observer_.on_warning(fmt::format("{}; the score is against the baseline again", error.what()));
  }
}

/// The learner trains on the window while self-play, with the weights of the round before, plays
/// new games for it. A thread that runs out of one kind of work takes up the other. When the run's
/// time is up, the round keeps what it has. Returns false, with nothing kept, if it was stopped.
bool Trainer::run_round(Supply& supply, Learner& learner, const std::atomic<bool>& stop) {
  const Alarm over = end_of_round(stop);
  const Order order{games_for_round(),
                    substream(substream(settings_.seed, kGameSeeds), totals().games), guidance(),
                    /*keep_part=*/true};
  std::optional<Delivery> games = Delivery();
  Lesson lesson;
  tbb::parallel_invoke(
      [&] {
        if (order.games > 0) games = supply.gather(player(), order, over.flag());
      },
      [&] { lesson = learn(learner, over.flag()); });
  if (stop) return false;
  absorb(std::move(games).value_or(Delivery()), lesson, learner.state());
  return true;
}

double Trainer::now() const { return settings_.clock == "cpu" ? cpu_seconds() : age_.seconds(); }

Alarm Trainer::end_of_round(const std::atomic<bool>& stop) const {
  return {INFINITY,
          [this, &stop, end = now() + seconds_for_round()] { return stop || now() >= end; }};
}

/// Until there are samples, a round leaves half of the time for learning from them.
double Trainer::seconds_for_round() const {
  constexpr double kLeastSeconds = 0.05;
  if (plan().budget.in_games) return INFINITY;
  return std::max(plan().left(totals()) / (lessons().size() == 0 ? 2 : 1), kLeastSeconds);
}

Trainer::Lesson Trainer::learn(Learner& learner, const std::atomic<bool>& stop) const {
  // The schedule has run out for a plan that still owes its learning, so that only warms up.
  Plan schedule = plan();
  if (schedule.finished(totals())) schedule = schedule.revised(schedule.budget, totals());
  Lesson lesson;
  Totals at = totals();
  for (const int steps = steps_for_round(); lesson.steps < steps; ++lesson.steps, ++at.steps) {
    if (stop && at.steps > plan().warm_from) break;
    const uint64_t seed = substream(substream(settings_.seed, kBatchSeeds), at.steps);
    const auto feed = [&](int slice, int rows, Batch& batch) {
      lessons().draw(blank_.encoding, rows, Random(substream(seed, slice)), batch);
      if (settings_.learner.symmetry == "on")
        apply_symmetries(blank_.encoding, rules_->info().symmetries,
                         Random(substream(~seed, slice)), batch);
    };
    const Losses losses = learner.step(feed, at.steps, rate(schedule, at));
    lesson.loss_sums.value += losses.value;
    lesson.loss_sums.policy += losses.policy;
  }
  return lesson;
}

void Trainer::absorb(Delivery delivery, const Lesson& lesson, LearnerState learned) {
  const auto& [steps, loss_sums] = lesson;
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
  if (harvest.games == 0) return;
  if (delivery.lag) interval_.lag = interval_.lag.value_or(Lag()).merged(*delivery.lag);
  interval_.decisive_games += harvest.decisive_games;
  interval_.plies += harvest.plies;
  interval_.latest_game = std::move(harvest.longest_game);
  window_.add(std::move(harvest.samples));
  window_.trim(settings_.replay, totals().positions + settings_.learner.inherited_positions);
  store_.spill(window_);
}

int Trainer::steps_for_round() const {
  constexpr int kStepsOnSavedSamples = 32;
  if (data_) return kStepsOnSavedSamples;
  if (window_.size() == 0) return 0;
  return std::max(static_cast<int>(state_.samples_owed / settings_.learner.batch),
                  plan().finished(totals()) ? 1 : 0);
}

int Trainer::games_for_round() const {
  if (data_ || plan().finished(totals())) return 0;
  if (!plan().budget.in_games) return settings_.round_games;
  return static_cast<int>(std::min<double>(settings_.round_games, plan().left(totals())));
}

double Trainer::guidance() const {
  if (totals().games >= settings_.guided_games) return 0;
  return 1 - static_cast<double>(totals().games) / static_cast<double>(settings_.guided_games);
}

/// A few new games must not outweigh the many that an initial model has learned from.
double Trainer::rate(const Plan& schedule, const Totals& at) const {
  const auto own = static_cast<double>(std::max<int64_t>(at.positions, 1));
  return settings_.learner.rate * schedule.rate_factor(at) *
         (own / (own + static_cast<double>(settings_.learner.inherited_positions)));
}

Model Trainer::player() const {
  if (!teacher_ || totals().positions >= settings_.teacher_positions) return model();
  Model teacher = *teacher_;
  teacher.config = blank_.config;  // other ranks play by the settings of the model that they get
  return teacher;
}

Model Trainer::model() const {
  Model model = blank_;
  model.tensors = state_.learner.weights;
  model.trained = totals();
  return model;
}

EvaluatorSource Trainer::network(const Tensors& weights) const {
  Model model = blank_;
  model.tensors = weights;
  return selfplay_network(model, settings_, placement_);
}

SoundnessTest Trainer::soundness_test() const {
  return {lessons(), blank_.encoding, settings_.network.residual() ? 256 : 1024};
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
      .seconds_left =
          plan().left(totals()) * (plan().budget.in_games ? seconds / std::max(games, 1.0) : 1),
      .positions_per_second = static_cast<double>(totals().positions - start.positions) / seconds,
      .learning_rate = rate(plan(), totals()),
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
    metrics.probe_opponent_steps = opponent_steps_;
  }
  if (games > 0) write_recent_game();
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
  if (state_.learner.weights != sound_weights_) {
    const SoundnessTest test = soundness_test();
    const EvaluatorSource now = network(state_.learner.weights);
    if (test.is_wreck(now) || test.has_forgotten(now, network(sound_weights_))) {
      throw Error(
          "the weights are ruined by step {}, and are not saved; resume with a lower "
          "learner.rate than {}, to go on from the last sound state",
          totals().steps, settings_.learner.rate);
    }
    sound_weights_ = state_.learner.weights;
  }
  store_.save(state_, window_);
  publish();
}

bool Trainer::is_published() const {
  const auto is_current = [&](const Path& path) {
    try {
      if (!std::filesystem::exists(path)) return false;
      // Release 0.1.0 did not round what it published.
      const Tensors found = load_model(path).tensors;
      return found == state_.learner.weights || found == rounded_as_played(model()).tensors;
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
  const std::string bytes =
      encode_model(totals().steps == unrounded_step_ ? model() : rounded_as_played(model()));
  if (totals().steps > 0) {
    make_folder(folder_.checkpoint_folder());
    write_file(folder_.checkpoint(totals().steps), bytes);
    folder_.thin_checkpoints(settings_.checkpoints_kept);
  }
  write_file(folder_.model(), bytes);
}

}  // namespace kingmaker

#include "train/run.hpp"

#include <algorithm>

#include "nn/experts.hpp"
#include "nn/native.hpp"
#include "train/config.hpp"
#include "train/metrics.hpp"
#include "train/run_setup.hpp"

namespace kingmaker {
namespace {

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
  const Tensors names = std::exchange(model.tensors, {});
  const Phases phases(initial->tensors);
  for (int expert = 0; expert < phases.experts(); ++expert) {
    Tensors own = phases.part(initial->tensors, expert);
    std::erase_if(own, [&](const auto& entry) { return !names.contains(entry.first); });
    phases.add_part(model.tensors, expert, std::move(own));
  }
  phases.add_bounds(model.tensors);
  return model;
}

/// Every expert must have the shapes of `plain`.
void require_shapes(const Tensors& saved, const Tensors& plain, const RunFolder& folder) {
  const Phases phases(saved);
  for (int expert = 0; expert < phases.experts(); ++expert) {
    for (const auto& [name, tensor] : plain) {
      const auto found = saved.find(phases.prefix(expert) + name);
      if (found != saved.end() && found->second.shape == tensor.shape) continue;
      throw Error("the saved state in {} is of another network than [network] describes: see {}{}",
                  folder.root().string(), phases.prefix(expert), name);
    }
  }
}

/// Refuses a run of other settings before even its lock is made.
Descriptor lock_for(const RunFolder& folder, const Settings& settings) {
  if (folder.holds_run()) require_resumable(saved_settings(folder), settings);
  return folder.lock();
}

}  // namespace

bool Publisher::finds(const Model& model, const Warn& warn) {
  const auto is_current = [&](const Path& path) {
    try {
      if (!std::filesystem::exists(path)) return false;
      const Tensors found = load_model(path).tensors;
      return found == model.tensors || found == rounded_as_played(model).tensors;
    } catch (const NewerFormat&) {
      throw;
    } catch (const Error& error) {
      warn(fmt::format("{}; writing it again from the saved state", error.what()));
      return false;
    }
  };
  const int64_t steps = model.trained.steps;
  const bool has_checkpoint = steps == 0 || is_current(folder_.checkpoint(steps));
  if (!is_current(folder_.model()) || !has_checkpoint) return false;
  if (load_model(folder_.model()).tensors == model.tensors) unrounded_step_ = steps;
  return true;
}

void Publisher::publish(const Model& model) const {
  const int64_t steps = model.trained.steps;
  const std::string bytes =
      encode_model(steps == unrounded_step_ ? model : rounded_as_played(model));
  if (steps > 0) {
    make_folder(folder_.checkpoint_folder());
    write_file(folder_.checkpoint(steps), bytes);
    folder_.thin_checkpoints(checkpoints_kept_);
  }
  write_file(folder_.model(), bytes);
}

Run::Run(const GameInfo& game, Settings settings, Placement placement, const Path& folder,
         std::optional<Budget> budget, Warn warn, const Model* initial, const ReplayWindow* saved)
    : settings_(std::move(settings)),
      placement_(std::move(placement)),
      warn_(std::move(warn)),
      saved_(saved),
      blank_(first_model(game, settings_, initial)),
      folder_(folder),
      lock_(lock_for(folder_, settings_)),
      store_(folder_, game),
      publisher_(folder_, settings_.checkpoints_kept) {
  blank_.config = config_text(settings_, /*comments=*/false);
  state_.learner.weights = std::exchange(blank_.tensors, {});
  if (initial != nullptr && is_another_network(*initial, settings_)) teacher_ = *initial;
  open(game, budget);
}

void Run::open(const GameInfo& game, std::optional<Budget> budget) {
  if (auto saved = store_.load(window_, warn_)) {
    require_shapes(saved->learner.weights, expert_of(model(), 0).tensors, folder_);
    sound_weights_ = std::move(state_.learner.weights);
    state_ = std::move(*saved);
    if (budget) state_.plan = state_.plan.revised(*budget, state_.totals);
  } else {
    require_nothing_trained(folder_);
    state_.plan.budget = budget.value_or(budget_of(settings_));
  }
  // A trainer that was killed may have saved its last state and not yet the model from it.
  // An unfinished run is saved below in any case, and asks only to hear of damaged or newer files.
  const bool published = publisher_.finds(model(), warn_);
  if (finished()) {
    if (!published) publisher_.publish(model());
    return;
  }
  if (totals().steps > 0) go_back_to_sound_weights();
  sound_weights_ = state_.learner.weights;
  write_file(folder_.config(), config_text(settings_, /*comments=*/true));
  keep_teacher(game);
  rewind_metrics(folder_.metrics(), totals());
  if (saved_ != nullptr) state_.totals.positions = saved_->size();
  save();
}

/// A run has its own copy, so that it can be resumed whatever becomes of the original.
void Run::keep_teacher(const GameInfo& game) {
  if (teacher_) return save_model(*teacher_, folder_.teacher());
  if (earlier_model().trained.positions >= settings_.teacher_positions) return;
  try {
    Model saved = load_model(folder_.teacher());
    require_fit(saved, game);
    teacher_ = std::move(saved);
  } catch (const Error& error) {
    warn_(fmt::format("{}; going on without a teacher", error.what()));
  }
}

/// This release saves no wreck, but an earlier one may have. Its games are worthless too.
void Run::go_back_to_sound_weights() {
  const SoundnessTest test = soundness_test(window_);
  if (!test.is_wreck(network_of(state_.learner.weights))) return;
  std::string source = "the first weights";
  std::vector<Path> newest_first = folder_.checkpoints();
  std::ranges::reverse(newest_first);
  for (const Path& path : newest_first) {
    try {
      Tensors weights = load_model(path).tensors;
      if (test.is_wreck(network_of(weights))) continue;
      sound_weights_ = std::move(weights);
      source = path.string();
      break;
    } catch (const Error& error) {
      warn_(error.what());
    }
  }
  warn_("the saved weights are ruined; going back to " + source);
  state_.learner = {sound_weights_};
  state_.earlier_weights = {};
  state_.plan.warm_from = totals().steps;
  state_.samples_owed = 0;
  window_ = ReplayWindow(window_.end_round());
}

Model Run::earlier_model() const {
  if (state_.earlier_weights.empty()) return model();
  return model_of(state_.earlier_weights, {.positions = state_.earlier_positions});
}

void Run::advance(Delivery delivery, int steps, LearnerState learned, double seconds) {
  Samples& fresh = delivery.played.samples;
  state_.earlier_weights = std::exchange(state_.learner, std::move(learned)).weights;
  state_.earlier_positions = totals().positions;
  state_.samples_owed += fresh.size() * settings_.learner.reuse + delivery.old_samples -
                         static_cast<double>(steps) * settings_.learner.batch;
  round_seconds_ = seconds - totals().seconds;
  state_.totals = {totals().games + delivery.played.games, totals().positions + fresh.size(),
                   totals().steps + steps, seconds};
  if (delivery.played.games > 0) {
    unwritten_bytes_ += fresh.bytes();
    window_.add(std::move(fresh));
    window_.trim(settings_.replay, totals().positions + settings_.learner.inherited_positions);
  }
  if (finished()) state_.earlier_weights = {};
}

/// Strength changes fastest at first, so the first checkpoints come at doubling times. A save comes
/// before the round that would overrun the interval.
void Run::save_in_time() {
  if (!writer_.idle()) return;
  if (totals().seconds + round_seconds_ - saved_at_ >=
      std::min(settings_.checkpoint_seconds, std::max(saved_at_, 2.0))) {
    begin_saving();
  } else if (unwritten_bytes_ >= ResumeStore::kShardBytes) {
    writer_.post([this, window = window_] { store_.spill(window); });
    unwritten_bytes_ = 0;
  }
}

void Run::save() {
  begin_saving();
  writer_.finish();
}

void Run::begin_saving() {
  writer_.post(
      [this, state = state_, window = window_]() mutable { store(std::move(state), window); });
  saved_at_ = totals().seconds;
  unwritten_bytes_ = 0;
}

void Run::store(RunState state, const ReplayWindow& window) {
  if (state.learner.weights != sound_weights_) {
    // Ruined weights agree with their own games, so they are judged by earlier ones if those still
    // make up much of what they learn from.
    const ReplayWindow earlier = window.before(sound_round_);
    const SoundnessTest test =
        soundness_test(3 * earlier.size() >= window.size() ? earlier : window);
    const EvaluatorSource now = network_of(state.learner.weights);
    if (test.is_wreck(now) || test.has_forgotten(now, network_of(sound_weights_))) {
      throw Error(
          "the weights are ruined by step {}, and are not saved; resume with a lower "
          "learner.rate than {}, to go on from the last sound state",
          state.totals.steps, settings_.learner.rate);
    }
    sound_weights_ = state.learner.weights;
  }
  sound_round_ = window.end_round();
  // The state is moved all the way to the disk, since each copy of it would add to the run's peak.
  const Totals trained = state.totals;
  store_.save(std::move(state), window);
  publisher_.publish(model_of(sound_weights_, trained));
}

Model Run::model_of(const Tensors& weights, const Totals& trained) const {
  Model model = blank_;
  model.tensors = weights;
  model.trained = trained;
  return model;
}

EvaluatorSource Run::network_of(const Tensors& weights) const {
  return selfplay_network(model_of(weights), settings_, placement_);
}

SoundnessTest Run::soundness_test(const ReplayWindow& window) const {
  return {saved_ != nullptr ? *saved_ : window, blank_.encoding,
          settings_.network.residual() ? 256 : 1024};
}

}  // namespace kingmaker

#include "train/trial.hpp"

#include "train/trainer.hpp"

namespace kingmaker {

Pace trial_run(const SharedRules& rules, Settings settings, const Model* initial, double seconds,
               const std::atomic<bool>& stop) {
  settings.seconds = seconds;
  settings.clock = "wall";
  settings.games = settings.teacher_positions = 0;
  settings.probe.share = 0;
  settings.learner.data.clear();
  settings.learner.rate = 1e-5;  // so that the games stay alike, and nothing is ruined
  Pace pace;
  double reported = 0;
  const auto add = [&](const Metrics& row) {
    const double weight = (row.totals.seconds - reported) / row.totals.seconds;
    const auto blend = [&](double& mean, double latest) { mean += weight * (latest - mean); };
    blend(pace.positions_per_second, row.positions_per_second);
    blend(pace.samples_per_second, row.samples_per_second);
    blend(pace.load.busy, row.load.busy);
    blend(pace.load.learner_wait, row.load.learner_wait);
    reported = row.totals.seconds;
  };
  const TemporaryFolder folder;
  Trainer(rules, std::move(settings), folder.path(), std::nullopt, {add}, initial).train(stop);
  return pace;
}

bool learns_faster_on(const std::string& gpu, const SharedRules& rules, Settings settings,
                      bool learns_only, const std::atomic<bool>& stop, const Notices& notices) {
  constexpr double kSeconds = 1;
  // Cheap games, so that a trial of any recipe has some, and its learner is never short of work.
  if (learns_only)
    std::tie(settings.episode.search.simulations, settings.learner.reuse) = std::pair(2, 1000);
  const auto pace_on = [&](const std::string& device) {
    settings.device = device;
    return trial_run(rules, settings, nullptr, kSeconds, stop).samples_per_second;
  };
  try {
    const double on_cores = pace_on("cpu");
    pace_on(gpu);  // its first steps load its kernels
    const double on_gpu = pace_on(gpu);
    notices.note(fmt::format(
        "In a trial the run learned from {:.0f} samples a second on the cores, and {:.0f} on {}{}.",
        on_cores, on_gpu, gpu,
        on_gpu > on_cores ? "" : ", which stays idle unless you give --device cuda"));
    return on_gpu > on_cores;
  } catch (const Error& error) {
    notices.warn(fmt::format("a trial of {} failed, so the learner stays on the cores: {}", gpu,
                             error.what()));
    return false;
  }
}

}  // namespace kingmaker

#include "train/scorer.hpp"

#include <tbb/task_arena.h>

#include <cmath>

#include "io/alarm.hpp"
#include "io/error.hpp"
#include "train/resources.hpp"

namespace kingmaker {

Scorer::Scorer(const SharedRules& rules, const Settings& settings, Placement placement, Run& run,
               const Warn& warn)
    : settings_(settings),
      placement_(std::move(placement)),
      run_(&run),
      probe_(rules, settings.probe, settings.batched()) {
  if (!std::filesystem::exists(run.folder().opponent())) return;
  try {
    const Model former = load_model(run.folder().opponent());
    require_fit(former, rules->info());
    take_on(former);
  } catch (const Error& error) {
    warn(fmt::format("{}; the score is against the baseline again", error.what()));
  }
}

std::optional<Score> Scorer::tend(ThreadPool& pool, double seconds,
                                  const std::function<bool()>& over) {
  if (playing_) return std::nullopt;
  if (std::optional<Score> score = score_of(std::exchange(match_, std::nullopt))) {
    if (probe_.has_swept() && measured_.trained.steps > 0) {
      run_->write(
          [model = measured_, path = run_->folder().opponent()] { save_model(model, path); });
      take_on(measured_);
    }
    return score;
  }
  if (!probe_.due(seconds)) return std::nullopt;
  measured_ = run_->model();
  playing_ = true;
  pool.delegate([this, seconds, over, threads = threads_for(settings_)](const auto& dismissed) {
    const Alarm cut(INFINITY, [&] { return dismissed || over(); });
    tbb::task_arena(1).execute([&] {
      match_ = probe_.measure(selfplay_network(measured_, settings_, placement_), seconds, threads,
                              cut.flag());
    });
    playing_ = false;
  });
  return std::nullopt;
}

std::optional<Score> Scorer::measure_finally(double seconds, const std::atomic<bool>& stop) {
  return score_of(probe_.measure_finally(selfplay_network(run_->model(), settings_, placement_),
                                         seconds, stop));
}

void Scorer::take_on(const Model& former) {
  probe_.take_on(selfplay_network(former, settings_, placement_));
  opponent_steps_ = former.trained.steps;
}

std::optional<Score> Scorer::score_of(std::optional<MatchResult> match) const {
  if (!match) return std::nullopt;
  return Score{std::move(*match), opponent_steps_};
}

}  // namespace kingmaker

#include "train/experiment/experiment.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <set>
#include <thread>

#include "io/json.hpp"
#include "io/threads.hpp"
#include "storage/run_folder.hpp"

namespace kingmaker {
namespace {

Design design_of(const ExperimentRequest& request) {
  const ExperimentFolder folder(request.out);
  Path path = request.file;
  if (path.empty() && request.varied.empty() && std::filesystem::exists(folder.design()))
    path = folder.design();
  Assignments file;
  if (!request.fallback_game.empty()) file.push_back({"game", request.fallback_game, "--plugin"});
  if (std::filesystem::exists(path)) {
    const Assignments said =
        parse_config_with_lists(read_file(path, kMaxConfigBytes), path.string(),
                                path == folder.design() ? "UTF-8" : request.encoding);
    file.insert(file.end(), said.begin(), said.end());
  } else if (!path.empty()) {
    std::ranges::copy(config_named(path), std::back_inserter(file));
  }
  return make_design(file, path.parent_path(), request.overrides, request.varied);
}

/// The scatter of one seed's lead in the default game: from the luck of two runs, and from that of
/// the openings that there is time for.
double usual_deviation(double training_seconds) {
  constexpr double kOfTraining = 22;
  constexpr double kOfOneOpening = 170;
  constexpr double kOpeningsPerSecond = 17;
  const double openings = std::clamp(training_seconds * TrialRunner::kEndShare * kOpeningsPerSecond,
                                     4.0, double{TrialRunner::kOpenings});
  return std::hypot(kOfTraining, kOfOneOpening / std::sqrt(openings));
}

Forecast forecast_of(const TrialRunner& runner, const Schedule& schedule, int workers) {
  constexpr double kStartSeconds = 2;
  constexpr int kLeastSeeds = 4;
  const Design& design = schedule.design();
  const auto training_seconds = [&](int arm) -> std::optional<double> {
    if (!runner.budget(arm).in_games) return runner.budget(arm).amount;
    const auto done = schedule.trials().lower_bound({arm, 0});
    if (done == schedule.trials().end() || done->first.arm != arm) return std::nullopt;
    return done->second.work.seconds;
  };
  const std::vector<TrialId> remaining = schedule.remaining();
  Forecast forecast{runner.rules()->info().label(), static_cast<int>(design.arms.size()),
                    design.seeds, workers, static_cast<int>(remaining.size())};
  double seconds = 0;
  for (const TrialId id : remaining) {
    if (!schedule.trials().contains(id))
      seconds += training_seconds(id.arm).value_or(NAN) / runner.threads() + kStartSeconds;
    seconds += training_seconds(0).value_or(NAN) *
               ((id.arm >= 0 ? TrialRunner::kCheckpoints * TrialRunner::kCheckpointShare : 0) +
                (id.arm != 0 ? TrialRunner::kEndShare : 0));
  }
  if (!std::isnan(seconds))
    forecast.seconds_left = seconds / std::clamp(forecast.trials_left, 1, workers);

  double deviation = usual_deviation(training_seconds(0).value_or(30));
  for (int arm = 1; arm < forecast.arms; ++arm) {
    const Finding finding = finding_for(design, schedule.trials(), arm);
    if (finding.seeds < kLeastSeeds || finding.stopped_early) continue;
    deviation = std::exchange(forecast.measured, true) ? std::max(deviation, finding.deviation)
                                                       : finding.deviation;
  }
  forecast.margin = inquiry_of(design).margin(deviation);
  forecast.resolution = inquiry_of(design).resolution(deviation);
  return forecast;
}

int workers_for(const TrialRunner& runner) {
  return std::max(1, available_threads() / runner.threads());
}

class Experiment {
 public:
  Experiment(const ExperimentRequest& request, const Design& design, const Notices& notices)
      : request_(request),
        notices_(notices),
        runner_(design, request.program, ExperimentFolder(request.out), notices),
        folder_(request.out),
        schedule_(folder_, folder_.enrol(design)) {
    runner_.inputs().keep(notices);
  }

  ExperimentReport run() {
    schedule_.refresh();
    request_.on_start(forecast_of(runner_, schedule_, workers_));
    if (!schedule_.remaining().empty()) {
      const std::jthread teller([&](const std::stop_token& cancelled) {
        while (sleep_unless(cancelled, 1)) {
          const std::scoped_lock lock(mutex_);
          request_.on_progress(forecast_of(runner_, schedule_, workers_), report());
        }
      });
      run_workers(workers_, request_.stop, [&](const std::atomic<bool>& stop) { work(stop); });
    }
    warn_of_changed_builds();
    return publish();
  }

 private:
  void work(const std::atomic<bool>& stop) {
    for (std::unique_lock lock(mutex_); !stop;) {
      schedule_.refresh();
      if (schedule_.remaining().empty()) return;
      std::optional<Schedule::Task> task = schedule_.claim();
      if (const auto left =
              task ? forecast_of(runner_, schedule_, workers_).seconds_left : std::nullopt)
        folder_.note_seconds_left(*left);
      lock.unlock();
      if (!task) {
        std::this_thread::sleep_for(std::chrono::milliseconds(200));
        lock.lock();
        continue;
      }
      try {
        perform(*task, stop);
        lock.lock();
        if (task->trained) publish();
      } catch (const TrialFailure& failure) {
        lock.lock();
        // A batch system signals every process of a job, and ours may hear of it last.
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        if (stop) return;
        notices_.warn(fmt::format("the arm {} has failed: {}",
                                  arm_name(schedule_.design(), task->id.arm), failure.what()));
        schedule_.fail(task->id.arm, failure.what());
      }
    }
  }

  void perform(Schedule::Task& task, const std::atomic<bool>& stop) const {
    if (task.trained) {
      task.trained->measurements = runner_.rate(folder_, task.id, stop);
      if (task.trained->rated()) folder_.save(task.id, *task.trained);
    } else if (const std::optional<Trial> trial = runner_.train(folder_, task.id, stop)) {
      folder_.save(task.id, *trial);
      // The replay window is nearly all of a run's size.
      std::filesystem::remove_all(RunFolder(folder_.run(task.id)).resume_folder());
    }
  }

  ExperimentReport report() const {
    ExperimentReport report{
        .game = runner_.rules()->info().label(),
        .play = runner_.play(),
        .seeds = schedule_.design().seeds,
        .finished = schedule_.remaining().empty() && schedule_.failures().empty(),
        .folder = folder_.root()};
    summarise(schedule_.design(), schedule_.trials(), report);
    for (const auto& [arm, cause] : schedule_.failures()) {
      if (arm != TrialId::kHalved) report.arms[arm].failure = cause;
    }
    return report;
  }

  /// Under the lock, so that the last to write has seen all that the others did.
  ExperimentReport publish() {
    const Descriptor held = folder_.lock();
    schedule_.refresh();
    ExperimentReport now = report();
    write_results(now, schedule_.design(), schedule_.trials());
    return now;
  }

  void warn_of_changed_builds() const {
    std::map<int, std::set<std::string>> builds;
    for (const auto& [id, trial] : schedule_.trials()) builds[id.arm].insert(trial.build);
    for (const auto& [arm, seen] : builds) {
      if (seen.size() > 1)
        notices_.warn(fmt::format("the runs of {} are from {} different builds of its program",
                                  arm_name(schedule_.design(), arm), seen.size()));
    }
  }

  const ExperimentRequest& request_;
  const Notices& notices_;
  TrialRunner runner_;
  ExperimentFolder folder_;
  int workers_ = workers_for(runner_);
  std::mutex mutex_;
  Schedule schedule_;
};

}  // namespace

void Schedule::reload(TrialId id) {
  if (trials_.contains(id) && trials_.at(id).rated()) return;
  if (auto trial = folder_.load(id)) trials_[id] = std::move(*trial);
}

void Schedule::refresh() {
  design_.seeds = std::max(design_.seeds, folder_.load_design().value_or(Design{.seeds = 0}).seeds);
  for (int seed = 0; seed < design_.seeds; ++seed) {
    for (int arm = TrialId::kHalved; arm < std::ssize(design_.arms); ++arm) reload({arm, seed});
  }
}

std::vector<TrialId> Schedule::remaining() const {
  if (failures_.contains(0)) return {};
  const auto arms = static_cast<int>(design_.arms.size());
  std::vector<int> seeds(arms);  // the first arm needs as many as any other
  for (int arm = 1; arm < arms; ++arm) {
    if (failures_.contains(arm)) continue;
    const Finding finding = finding_for(design_, trials_, arm);
    seeds[arm] = finding.stopped_early ? finding.seeds : design_.seeds;
    seeds[0] = std::max(seeds[0], seeds[arm]);
  }
  std::vector<TrialId> ids;
  const auto add = [&](TrialId id) {
    if (!trials_.contains(id) || !trials_.at(id).rated()) ids.push_back(id);
  };
  for (int seed = 0; seed < seeds[0]; ++seed) {
    for (int turn = 0; turn < arms; ++turn) {
      if (const int arm = (seed + turn) % arms; seed < seeds[arm]) add({arm, seed});
    }
    // A doubling is worth much, so a few seeds measure it.
    if ((seed < 4 || seed % 8 == 7) && !failures_.contains(TrialId::kHalved))
      add({TrialId::kHalved, seed});
  }
  return ids;
}

std::optional<Schedule::Task> Schedule::claim() {
  for (const TrialId id : remaining()) {
    Descriptor lock = try_lock_file(folder_.trial_file(id, ".lock"));
    if (!lock.is_open()) continue;
    reload(id);  // its last holder may have just finished
    if (!trials_.contains(id)) return Task{id, std::nullopt, std::move(lock)};
    if (!trials_.at(id).rated() && trials_.contains({0, id.seed}))
      return Task{id, trials_.at(id), std::move(lock)};
  }
  return std::nullopt;
}

ExperimentReport report_so_far(const ExperimentFolder& folder) {
  constexpr size_t kMaxResultsBytes = 1 << 20;
  const std::optional<Design> design = folder.load_design();
  if (!design) throw Error("{} holds no experiment", folder.root().string());
  Schedule schedule(folder, *design);
  schedule.refresh();
  ExperimentReport report{.game = "",
                          .play = "",
                          .seeds = schedule.design().seeds,
                          .finished = schedule.remaining().empty(),
                          .folder = folder.root()};
  summarise(schedule.design(), schedule.trials(), report);
  if (!std::filesystem::exists(folder.results(".json"))) return report;
  const std::string text = read_file(folder.results(".json"), kMaxResultsBytes);
  require_json_limits(text);
  try {
    const Json written = Json::parse(text);
    written.at("game").get_to(report.game);
    written.at("play").get_to(report.play);
    for (size_t arm = 0; arm < report.arms.size() && !report.finished; ++arm) {
      if (const Json& failure = written.at("arms").at(arm).at("failure"); !failure.is_null())
        failure.get_to(report.arms[arm].failure);
    }
  } catch (const Json::exception&) {
    throw Error("its results.json is damaged");
  }
  return report;
}

Forecast plan_experiment(const ExperimentRequest& request, const Notices& notices) {
  const Design design = design_of(request);
  const ExperimentFolder folder(request.out);
  const TrialRunner runner(design, request.program, folder, notices);
  folder.require_fit(design);
  Schedule schedule(folder, design);
  schedule.refresh();
  return forecast_of(runner, schedule, workers_for(runner));
}

ExperimentReport run_experiment(const ExperimentRequest& request, const Notices& notices) {
  return Experiment(request, design_of(request), notices).run();
}

}  // namespace kingmaker

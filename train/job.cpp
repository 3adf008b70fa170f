#include "train/job.hpp"

#include <tbb/task_arena.h>

#include <cmath>

#include "io/error.hpp"
#include "io/threads.hpp"
#include "train/cluster/link.hpp"
#include "train/cluster/ranks.hpp"
#include "train/trial.hpp"

namespace kingmaker {
namespace {

std::string hardware_text(const Trainer& trainer, const Settings& settings, const Link* link) {
  const int threads = threads_for(settings);
  const Placement& placement = trainer.placement();
  return fmt::format(
      "{} thread{}{}{}{}", threads, threads == 1 ? "" : "s",
      placement.on_cpu() ? "" : " and " + placement.device, placement.mixed ? " in bfloat16" : "",
      link != nullptr ? fmt::format(", as one of {} ranks under MPI", link->ranks()) : "");
}

/// A run in games has to give the same weights each time, so no timing may decide for it.
void choose_learners_device(RunSetup& setup, const Link* link, const std::atomic<bool>& stop,
                            const Notices& notices) {
  Settings& settings = setup.settings;
  if (settings.device != "auto" || settings.batched()) return;
  const Placement gpu = choose_placement("auto", "float32", /*suits_gpu=*/true);
  if (gpu.on_cpu()) return;
  if (setup.budget.value_or(budget_of(settings)).in_games) {
    return notices.note(
        fmt::format("A run in games leaves {} idle unless you give --device cuda.", gpu.device));
  }
  settings.gpu_learns_faster =
      learns_faster_on(gpu.device, setup.rules, settings,
                       link != nullptr || !settings.learner.data.empty(), stop, notices);
}

/// `link` is null outside MPI.
void learn(const TrainingJob& job, Link* link, const std::atomic<bool>& stop,
           const Notices& notices) {
  const Alarm over(INFINITY, [&] { return stop || (link != nullptr && link->closed()); });
  RunSetup setup = set_up_run(job.run, link != nullptr ? link->cores() : 0, notices);
  if (link != nullptr && !setup.settings.learner.data.empty())
    throw UsageError("a run on saved samples has no use for more ranks");
  choose_learners_device(setup, link, over.flag(), notices);
  Trainer trainer(setup.rules, setup.settings, setup.folder, setup.budget,
                  {job.on_progress, notices.warn}, setup.initial ? &*setup.initial : nullptr);
  const bool was_finished = trainer.finished();
  const auto report = [&] {
    return RunReport{setup,
                     trainer.totals(),
                     trainer.plan(),
                     trainer.finished(),
                     was_finished,
                     hardware_text(trainer, setup.settings, link),
                     trainer.final_score()};
  };
  if (!was_finished) job.on_start(report());
  if (link != nullptr) {
    Dispatcher players(*link, setup.rules->info(), setup.settings.max_staleness);
    trainer.train(players, over.flag());
  } else {
    trainer.train(over.flag());
  }
  job.on_end(report());
}

}  // namespace

void run_training(const TrainingJob& job, const std::atomic<bool>& stop, const Notices& notices) {
  std::unique_ptr<Link> link = join_mpi_job(job.rank_threads);
  if (link && link->ranks() == 1) {
    notices.warn("MPI finds no other rank, so this one trains alone");
    std::exchange(link, nullptr)->close();
  }
  if (!link) return learn(job, nullptr, stop, notices);
  // A rank that fails leaves without closing, and the launcher then ends the others. One that is
  // stopped closes, which stops rank 0 too, and waits until that has saved: if it died at once, the
  // launcher would kill rank 0.
  tbb::task_arena(link->threads()).execute([&] {
    if (link->rank() > 0) play_for_learner(*link, stop);
    if (link->rank() == 0) learn(job, link.get(), stop, notices);
  });
  link->close();
}

}  // namespace kingmaker

#pragma once

#include <optional>
#include <string>

#include "train/run_setup.hpp"
#include "train/trainer.hpp"

namespace kingmaker {

/// How a run stands.
struct RunReport {
  RunSetup setup;
  Totals totals;
  Plan plan;
  bool finished = false;
  bool was_finished = false;  ///< Before this call, so that it trained nothing.
  std::string hardware{};     ///< "2 threads and cuda:0"
  std::optional<Score> final_score{};
};

struct TrainingJob {
  RunRequest run;
  int rank_threads = 0;  ///< Under MPI; 0 is this rank's share of its machine.
  std::function<void(const RunReport&)> on_start = [](const RunReport&) {};
  std::function<void(const Metrics&)> on_progress = [](const Metrics&) {};
  /// Called once the run is saved, and before the other ranks are let go.
  std::function<void(const RunReport&)> on_end = [](const RunReport&) {};
};

/// Starts, resumes or extends a run, alone or as one rank of an MPI job. Only rank 0 reports.
void run_training(const TrainingJob& job, const std::atomic<bool>& stop,
                  const Notices& notices = {});

}  // namespace kingmaker

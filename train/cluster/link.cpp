#include "train/cluster/link.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "io/host.hpp"
#include "io/text.hpp"

namespace kingmaker {

bool launched_among_others(const Environment& environment) {
  for (const char* variable : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (const char* size = environment(variable)) return to_integer(size).value_or(1) > 1;
  }
  const char* tasks = environment("SLURM_STEP_NUM_TASKS");
  return environment("PMIX_RANK") != nullptr && (tasks == nullptr || to_integer(tasks) != 1);
}

int share_of_cores(const std::vector<std::vector<int>>& cpus, int local_rank, double quota) {
  std::map<int, int> users;
  for (const std::vector<int>& rank : cpus) {
    for (const int cpu : rank) ++users[cpu];
  }
  const std::vector<int>& own = cpus[local_rank];
  double share = 0;
  for (const int cpu : own) share += 1.0 / users[cpu];
  const double allowed =
      std::min(1.0, quota / static_cast<double>(std::max<size_t>(own.size(), 1)));
  return std::max(1, static_cast<int>(share * allowed + 1e-6));
}

extern "C" __attribute__((weak)) Link* kingmaker_new_mpi_link(int threads);

std::unique_ptr<Link> join_mpi_job(int threads) {
  // Open MPI loads parts of its own, which look for its symbols.
  constexpr Module kMpi{"mpi", "kingmaker_new_mpi_link",
                        "this program is built without MPI; ./run mpi K train adds it",
                        /*global=*/true};
  if (!launched_among_others([](const char* name) { return std::getenv(name); })) return nullptr;
  return std::unique_ptr<Link>(kMpi.entry(kingmaker_new_mpi_link)(threads));
}

}  // namespace kingmaker

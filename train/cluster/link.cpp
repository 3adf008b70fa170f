#include "train/cluster/link.hpp"

#include <cstdlib>

#include "io/module.hpp"
#include "train/cluster/launch.hpp"

namespace kingmaker {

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

#pragma once

#include <memory>

#include "train/cluster/link.hpp"

namespace kingmaker {

/// Null unless a launcher seems to have started this process among others; the job may still turn
/// out to have one rank. Throws if the program is built without MPI. With `threads` 0, the ranks on
/// a machine share the cores that they may use.
std::unique_ptr<Link> join_mpi_job(int threads);

}  // namespace kingmaker

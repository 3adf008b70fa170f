#pragma once

#include <memory>

#include "train/cluster/link.hpp"

namespace kingmaker {

/// Null unless an MPI launcher started this process among others. Throws if one did and the program
/// is built without MPI. With `threads` 0, the ranks on a machine share its cores evenly.
std::unique_ptr<Link> join_mpi_job(int threads);

}  // namespace kingmaker

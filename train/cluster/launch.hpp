// What a process of a job works out about its place, apart from MPI so that it can be tested
// anywhere.
#pragma once

#include <array>
#include <functional>
#include <string_view>
#include <vector>

namespace kingmaker {

/// The variables that tell a process that it is one rank of an MPI job.
constexpr std::array<std::string_view, 3> kLaunchVariables{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE",
                                                           "PMIX_RANK"};

/// Gives a variable's value, or null.
using Environment = std::function<const char*(const char*)>;

/// Whether a launcher may have started this process among others: Open MPI's, or one that speaks
/// PMI or PMIx, as srun does. Only MPI itself can tell how many there are under PMIx.
bool launched_among_others(const Environment& environment);

/// The threads for one rank of a machine. `cpus` has the processors that each rank there may run
/// on, and a processor is shared evenly among those. `quota` is the cores' worth of time that the
/// rank's control group allows, which ranks that overlap are taken to share.
int share_of_cores(const std::vector<std::vector<int>>& cpus, int local_rank, double quota);

}  // namespace kingmaker

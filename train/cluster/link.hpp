#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kingmaker {

// What a process of a job works out about its place, apart from MPI so that it can be tested
// anywhere.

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

struct Message {
  int rank;
  std::string bytes;
};

/// Messages between rank 0 and each of the others. Those from one rank arrive in order.
class Link {
 public:
  virtual ~Link() = default;

  virtual int rank() const = 0;
  /// Its place among the ranks on its machine.
  virtual int local_rank() const { return 0; }
  virtual int ranks() const = 0;
  virtual int threads() const = 0;
  /// The threads of all ranks, as far as they can run at once.
  virtual int cores() const = 0;

  /// Never waits.
  virtual void send(Message message) = 0;
  /// Nothing if none arrives within `seconds`.
  virtual std::optional<Message> receive(double seconds) = 0;

  /// Raised once the other end has closed.
  virtual const std::atomic<bool>& closed() const = 0;
  /// Ends the job in good order, and returns once the other end has done so too.
  virtual void close() = 0;
};

/// Null unless a launcher seems to have started this process among others; the job may still turn
/// out to have one rank. Throws if the program is built without MPI. With `threads` 0, the ranks on
/// a machine share the cores that they may use.
std::unique_ptr<Link> join_mpi_job(int threads);

}  // namespace kingmaker

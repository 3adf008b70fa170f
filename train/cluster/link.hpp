#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>

namespace kingmaker {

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

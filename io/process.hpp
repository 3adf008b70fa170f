#pragma once

#include <sys/types.h>

#include <atomic>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/files.hpp"

namespace kingmaker {

/// A child with its standard input and output on one socket. It dies, with any children of its
/// own, when this object does, and also if this process is killed.
class Process {
 public:
  struct Ending {
    int status = 0;
    std::string output{};
  };

  /// Throws if the program cannot be started. Its standard error is ours, unless `log` is open, and
  /// so is its environment, less `unset`. With a `folder` it works there, and a relative path to
  /// the program is from there too.
  explicit Process(const std::vector<std::string>& arguments, const Descriptor& log = Descriptor(),
                   std::span<const std::string_view> unset = {}, const Path& folder = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Returns false if the child has gone or has stopped reading.
  bool send_line(std::string_view line) const;
  int output() const { return socket_.number(); }
  /// Gives the child a moment to exit by itself.
  void await_exit(double seconds) const;
  /// Sends SIGTERM.
  void terminate() const;
  /// Waits for the child to end, and returns its status as a shell gives it.
  int wait() const;
  /// Collects its output until it ends. Once `stop` is raised, it is sent SIGTERM.
  Ending finish(const std::atomic<bool>& stop) const;

 private:
  pid_t id_ = -1;
  Descriptor socket_;
};

}  // namespace kingmaker

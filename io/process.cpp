#include "io/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <thread>

#include "io/error.hpp"
#include "io/line_reader.hpp"
#include "io/stopwatch.hpp"

namespace kingmaker {
namespace {

/// Runs in the child, between fork and exec, where only async-signal-safe calls are allowed.
[[noreturn]] void become(char* const* arguments, char* const* environment, const char* folder,
                         int socket, int log, int failure_pipe, pid_t parent) {
  ::setpgid(0, 0);
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() == parent && (*folder == '\0' || ::chdir(folder) == 0) &&
      ::dup2(socket, STDIN_FILENO) >= 0 && ::dup2(socket, STDOUT_FILENO) >= 0 &&
      (log < 0 || ::dup2(log, STDERR_FILENO) >= 0)) {
    ::execvpe(arguments[0], arguments, environment);
  }
  const int cause = errno;
  ::_exit(::write(failure_pipe, &cause, sizeof cause) < 0 ? 126 : 127);
}

}  // namespace

Process::Process(const std::vector<std::string>& arguments, const Descriptor& log,
                 std::span<const std::string_view> unset, const Path& folder) {
  const auto refuse = [&](int cause) {
    throw Error("cannot start {}: {}", arguments[0], std::generic_category().message(cause));
  };
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (const std::string& argument : arguments)
    pointers.push_back(const_cast<char*>(argument.c_str()));
  pointers.push_back(nullptr);
  std::vector<char*> environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (std::ranges::count(unset, text.substr(0, text.find('='))) == 0)
      environment.push_back(*entry);
  }
  environment.push_back(nullptr);

  // A socket and not a pipe, because only send() can write to a dead child without a SIGPIPE.
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) refuse(errno);
  socket_ = Descriptor(ends[0]);
  const Descriptor childs_socket(ends[1]);
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) refuse(errno);
  const Descriptor failures(ends[0]);
  {
    const Descriptor childs_failures(ends[1]);
    const pid_t parent = ::getpid();
    id_ = ::fork();
    if (id_ == 0)
      become(pointers.data(), environment.data(), folder.c_str(), childs_socket.number(),
             log.number(), childs_failures.number(), parent);
    if (id_ < 0) refuse(errno);
  }
  int cause = 0;
  if (::read(failures.number(), &cause, sizeof cause) > 0) {
    ::waitpid(id_, nullptr, 0);
    refuse(cause);
  }
}

Process::~Process() {
  ::kill(-id_, SIGKILL);
  ::kill(id_, SIGKILL);  // in case it has left its group
  while (::waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

bool Process::send_line(std::string_view line) const {
  const std::string text = std::string(line) + '\n';
  return ::send(socket_.number(), text.data(), text.size(), MSG_NOSIGNAL | MSG_DONTWAIT) ==
         std::ssize(text);
}

void Process::await_exit(double seconds) const {
  for (const Stopwatch clock; clock.seconds() < seconds;) {
    siginfo_t status{};
    if (::waitid(P_PID, id_, &status, WEXITED | WNOHANG | WNOWAIT) != 0 || status.si_pid != 0)
      return;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

void Process::terminate() const { ::kill(id_, SIGTERM); }

int Process::wait() const {
  siginfo_t status{};
  while (::waitid(P_PID, id_, &status, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
  }
  return status.si_code == CLD_EXITED ? status.si_status : 128 + status.si_status;
}

Process::Ending Process::finish(const std::atomic<bool>& stop) const {
  constexpr size_t kMostBytes = 1 << 20;
  constexpr double kLookSeconds = 0.05;
  Ending ending;
  LineReader reader(output(), kMostBytes);
  bool asked_to_stop = false;
  for (std::string line;;) {
    if (stop && !std::exchange(asked_to_stop, true)) terminate();
    const LineReader::Status status = reader.read(line, kLookSeconds);
    if (status == LineReader::Status::kEnded) break;
    if (status == LineReader::Status::kLine && ending.output.size() < kMostBytes)
      ending.output += line + '\n';
  }
  ending.status = wait();
  return ending;
}

}  // namespace kingmaker

// One client's socket, under limits that no version of cpp-httplib has all of.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <string>

#include "io/files.hpp"
#include "io/stopwatch.hpp"

namespace kingmaker::web {

class Connection {
 public:
  static constexpr size_t kMaxHeadBytes = 32 << 10;
  static constexpr double kPatienceSeconds = 5;
  /// A body earns a second more of patience with each so many bytes.
  static constexpr double kLeastBytesPerSecond = 20'000;

  explicit Connection(int socket) : socket_(socket) {}

  int socket() const { return socket_.number(); }
  /// Returns false, having said why, unless the head of a request comes whole within the limits.
  bool await_head();
  /// The request, from its first byte. Negative once the client is too slow.
  ssize_t read(char* bytes, size_t most);
  ssize_t write(const char* bytes, size_t count);
  /// Whether the server is waiting for the client's request, and not the other way round.
  bool awaited() const { return awaited_; }

 private:
  bool receive();

  Descriptor socket_;
  Stopwatch clock_;
  size_t received_ = 0;
  std::string buffer_;
  size_t taken_ = 0;
  std::atomic<bool> awaited_ = true;
};

/// Gives each connection a thread, so that a slow client holds up nobody else.
class Connections {
 public:
  /// Beyond this many, the one that has been awaited longest is dropped.
  static constexpr size_t kMost = 500;

  /// Cuts every connection, and waits for the threads.
  ~Connections();
  /// Takes over the socket.
  void serve(int socket, std::function<void(Connection&)> answer);

 private:
  std::mutex mutex_;
  std::condition_variable closed_;
  std::list<Connection> open_;
};

}  // namespace kingmaker::web

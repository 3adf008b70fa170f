#include "web/connection.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <thread>

namespace kingmaker::web {
namespace {

bool becomes_ready(int socket, int16_t event, double seconds) {
  pollfd wanted{socket, event, 0};
  int ready = -1;
  do {
    ready = ::poll(&wanted, 1, static_cast<int>(1000 * std::max(seconds, 0.0)));
  } while (ready < 0 && errno == EINTR);
  return ready > 0;
}

}  // namespace

bool Connection::receive() {
  constexpr size_t kBlockBytes = 16 << 10;
  const double allowed = kPatienceSeconds + static_cast<double>(received_) / kLeastBytesPerSecond;
  awaited_ = true;
  if (!becomes_ready(socket(), POLLIN, std::min(allowed - clock_.seconds(), kPatienceSeconds)))
    return false;
  awaited_ = false;
  const size_t held = buffer_.size();
  buffer_.resize(held + kBlockBytes);
  const size_t count = std::max<ssize_t>(::recv(socket(), &buffer_[held], kBlockBytes, 0), 0);
  buffer_.resize(held + count);
  received_ += count;
  return count > 0;
}

bool Connection::await_head() {
  while (buffer_.size() < kMaxHeadBytes && receive()) {
    if (buffer_.find("\r\n\r\n") < kMaxHeadBytes) return true;
  }
  constexpr std::string_view kRefusal =
      "HTTP/1.1 400 Bad Request\r\nContent-Type: application/json\r\nConnection: close\r\n\r\n"
      "{\"error\":\"the head of a request may have 32 KB and take 5 s\"}\n";
  if (received_ > 0) write(kRefusal.data(), kRefusal.size());
  return false;
}

ssize_t Connection::read(char* bytes, size_t most) {
  if (taken_ == buffer_.size()) {
    buffer_.clear();
    taken_ = 0;
    if (!receive()) return -1;
  }
  const size_t count = buffer_.copy(bytes, most, taken_);
  taken_ += count;
  return static_cast<ssize_t>(count);
}

ssize_t Connection::write(const char* bytes, size_t count) {
  awaited_ = false;
  for (size_t sent = 0; sent < count;) {
    if (!becomes_ready(socket(), POLLOUT, kPatienceSeconds)) return -1;
    const ssize_t more = ::send(socket(), bytes + sent, count - sent, MSG_NOSIGNAL | MSG_DONTWAIT);
    if (more < 0 && errno != EAGAIN) return -1;
    sent += std::max<ssize_t>(more, 0);
  }
  return static_cast<ssize_t>(count);
}

Connections::~Connections() {
  std::unique_lock lock(mutex_);
  for (const Connection& connection : open_) ::shutdown(connection.socket(), SHUT_RDWR);
  closed_.wait(lock, [this] { return open_.empty(); });
}

void Connections::serve(int socket, std::function<void(Connection&)> answer) {
  std::unique_lock lock(mutex_);
  while (open_.size() >= kMost) {
    const auto slowest = std::ranges::find_if(open_, &Connection::awaited);
    if (slowest != open_.end()) ::shutdown(slowest->socket(), SHUT_RDWR);
    closed_.wait_for(lock, std::chrono::milliseconds(50));
  }
  const auto connection = open_.emplace(open_.end(), socket);
  try {
    std::thread([this, connection, answer = std::move(answer)] {
      if (connection->await_head()) answer(*connection);
      ::shutdown(connection->socket(), SHUT_RDWR);
      const std::scoped_lock closing(mutex_);
      open_.erase(connection);
      closed_.notify_all();
    }).detach();
  } catch (const std::system_error&) {
    open_.erase(connection);  // there are no threads to be had, and the client may try again
  }
}

}  // namespace kingmaker::web

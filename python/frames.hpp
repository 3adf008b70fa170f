// What the module and its LibTorch child say to each other. Both are of one build, so positions
// cross as they lie in memory.
#pragma once

#include <sys/socket.h>

#include <cerrno>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace kingmaker::python {

/// Some byte strings. A request's first names it, and a reply's is "done", "usage" or "error".
using Message = std::vector<std::string>;

/// The child keeps so many networks, each in a numbered slot.
constexpr size_t kNetworkSlots = 8;

/// Repeats `step`, which is send() or recv(), until it has moved `size` bytes or cannot.
template <class Step, class Byte>
bool move_all(Step step, int socket, Byte* bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t count = step(socket, bytes + done, size - done, MSG_NOSIGNAL);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    done += count > 0 ? count : 0;
  }
  return true;
}

inline bool send_message(int socket, const Message& message) {
  std::string bytes;
  const auto add_size = [&](size_t size) {
    bytes.append(reinterpret_cast<const char*>(&size), sizeof size);
  };
  add_size(message.size());
  for (const std::string& part : message) {
    add_size(part.size());
    bytes += part;
  }
  return move_all(::send, socket, bytes.data(), bytes.size());
}

/// Empty if the other side has gone.
inline std::optional<Message> receive_message(int socket) {
  size_t size = 0;
  const auto read_size = [&] {
    return move_all(::recv, socket, reinterpret_cast<char*>(&size), sizeof size);
  };
  if (!read_size()) return std::nullopt;
  Message message(size);
  for (std::string& part : message) {
    if (!read_size()) return std::nullopt;
    part.resize(size);
    if (!move_all(::recv, socket, part.data(), size)) return std::nullopt;
  }
  return message;
}

}  // namespace kingmaker::python

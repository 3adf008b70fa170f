// Debian 12's cpp-httplib reads the head of a request into memory however long it is.
#pragma once

#include <httplib.h>

#ifdef KINGMAKER_OLD_HTTPLIB
#include <string_view>
#include <thread>

#include "engine/stopwatch.hpp"
#endif

namespace kingmaker::web {

#ifdef KINGMAKER_OLD_HTTPLIB
/// Serves one request on each connection, once its head has come whole and within the limits.
class BoundedServer : public httplib::Server {
  static constexpr size_t kMaxHeadBytes = 32 << 10;
  static constexpr int kPatienceSeconds = 5;

  /// Looks at what has arrived without taking it. The library has given the socket a time-out.
  static bool head_fits(int socket) {
    std::string head(kMaxHeadBytes, '\0');
    for (const Stopwatch clock; clock.seconds() < kPatienceSeconds;) {
      const ssize_t count = ::recv(socket, head.data(), head.size(), MSG_PEEK);
      if (count <= 0) return false;
      if (std::string_view(head.data(), count).find("\r\n\r\n") != std::string_view::npos)
        return true;
      if (static_cast<size_t>(count) == head.size()) break;
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    constexpr std::string_view kRefusal =
        "HTTP/1.1 400 Bad Request\r\nContent-Type: application/json\r\nConnection: close\r\n\r\n"
        "{\"error\":\"the head of a request may have 32 KB and take 5 s\"}\n";
    ::send(socket, kRefusal.data(), kRefusal.size(), MSG_NOSIGNAL);
    return false;
  }

  bool process_and_close_socket(int socket) override {
    const auto serve = [this](httplib::Stream& stream) {
      bool closed = false;
      return process_request(stream, /*close_connection=*/true, closed, nullptr);
    };
    const bool served =
        head_fits(socket) && httplib::detail::process_client_socket(socket, kPatienceSeconds, 0,
                                                                    kPatienceSeconds, 0, serve);
    ::shutdown(socket, SHUT_RDWR);
    ::close(socket);
    return served;
  }
};
#else
using BoundedServer = httplib::Server;
#endif

}  // namespace kingmaker::web

// Puts cpp-httplib on our own connections.
#pragma once

#include <httplib.h>

#include "web/connection.hpp"

namespace kingmaker::web {

/// Serves one request on each connection.
class BoundedServer : public httplib::Server {
  // NOLINTBEGIN(modernize-use-override): which of these are virtual depends on the version.
  struct Stream final : httplib::Stream {
    explicit Stream(Connection& connection) : client(&connection) {}

    ssize_t read(char* bytes, size_t most) { return client->read(bytes, most); }
    ssize_t write(const char* bytes, size_t count) { return client->write(bytes, count); }
    int socket() const { return client->socket(); }
    bool is_readable() const { return true; }
    bool is_writable() const { return true; }
    bool wait_readable() const { return true; }
    bool wait_writable() const { return true; }
    void get_remote_ip_and_port(std::string& /*address*/, int& /*port*/) const {}
    void get_local_ip_and_port(std::string& /*address*/, int& /*port*/) const {}
    time_t duration() const { return 0; }

    Connection* client;
  };
  // NOLINTEND(modernize-use-override)

  /// Later versions take the two addresses as well.
  template <class Self>
  static void answer(Self& server, Connection& connection) {
    Stream stream(connection);
    bool closed = false;
    if constexpr (requires { server.process_request(stream, true, closed, nullptr); }) {
      server.process_request(stream, /*close_connection=*/true, closed, nullptr);
    } else {
      server.process_request(stream, "", 0, "", 0, /*close_connection=*/true, closed, nullptr);
    }
  }

  bool process_and_close_socket(int socket) override {
    connections_.serve(socket, [this](Connection& connection) { answer(*this, connection); });
    return true;
  }

  Connections connections_;
};

}  // namespace kingmaker::web

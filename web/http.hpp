// HTTP, by Boost.Beast, with one request on each connection. docs/limits.md gives its limits.
#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "web/api/request.hpp"

namespace kingmaker::web {

/// The names by which a browser may reach the server. Any page on the web can make a browser send
/// requests to loopback: from its own origin, or by pointing its own name at 127.0.0.1.
class Hosts {
 public:
  Hosts(const std::string& address, const std::vector<std::string>& more);

  bool loopback_only() const { return loopback_only_; }
  /// Throws a Refusal unless these headers are ours. `origin` is empty if it was not sent.
  void require_own(const std::string& host, const std::string& origin) const;

 private:
  std::vector<std::string> names_;
  bool loopback_only_;
};

struct RequestHead {
  std::string method;  ///< HEAD counts as GET.
  std::string path;
  std::string host;
  std::string origin;
};

struct Response {
  std::string type;
  std::string body{};
  /// For a body that comes in pieces: the next one, or nothing at its end.
  std::function<std::optional<std::string>()> stream{};
};

struct Route {
  std::string method;
  size_t max_bytes;
  /// It runs on the connection's own thread. What it throws becomes the response.
  std::function<Response(const Request&)> answer;
};

/// Finds a request's route before any of its body is read, or throws a Refusal.
using Router = std::function<const Route&(const RequestHead&)>;

/// Listens on the first of the ports that is free, where 0 is any, until `stop` is raised.
void serve_http(const std::string& address, const std::vector<int>& ports, const Router& router,
                const std::function<void(int port)>& on_listening, const std::atomic<bool>& stop);

}  // namespace kingmaker::web

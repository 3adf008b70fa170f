#pragma once

#include <string>
#include <vector>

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

}  // namespace kingmaker::web

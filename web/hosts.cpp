#include "web/hosts.hpp"

#include <arpa/inet.h>

#include <algorithm>

#include "io/text.hpp"
#include "web/request.hpp"

namespace kingmaker::web {
namespace {

/// Any port will do, because a tunnel may change it.
std::string name_in(std::string host) {
  const size_t colon = host.rfind(':');
  if (colon != std::string::npos && to_integer(host.substr(colon + 1))) host.resize(colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  return lowercase(bracketed ? host.substr(1, host.size() - 2) : host);
}

bool is_address(const std::string& name) {
  in6_addr parsed{};
  return ::inet_pton(AF_INET, name.c_str(), &parsed) == 1 ||
         ::inet_pton(AF_INET6, name.c_str(), &parsed) == 1;
}

}  // namespace

Hosts::Hosts(const std::string& address, const std::vector<std::string>& more)
    : names_{"localhost", "127.0.0.1", "::1"},
      loopback_only_(std::ranges::count(names_, address) > 0) {
  names_.push_back(lowercase(address));
  for (const std::string& name : more) names_.push_back(name_in(name));
}

void Hosts::require_own(const std::string& host, const std::string& origin) const {
  const std::string name = name_in(host);
  // Nobody else's page can have the bare address by which we were reached.
  if (std::ranges::count(names_, name) == 0 && (loopback_only_ || !is_address(name))) {
    throw Refusal(kForeign, "the Host '{}' is not this server's; --allow-host adds a name",
                  excerpt(host));
  }
  const std::string from = lowercase(origin);
  if (!from.empty() && from != "http://" + lowercase(host) && from != "https://" + lowercase(host))
    throw Refusal(kForeign, "the Origin '{}' is not this server's", excerpt(origin));
}

}  // namespace kingmaker::web

#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <vector>

#include "io/files.hpp"
#include "web/api/library.hpp"
#include "web/http.hpp"

namespace kingmaker::web {

/// The files of web/page/.
const Assets& page_files();

struct ServerOptions {
  std::string address;
  /// The first that is free is taken, and 0 is any.
  std::vector<int> ports;
  Hosts hosts;
  int searches;
  Library library;
  /// The player that the page seats first.
  std::string opponent;
  /// Where copies of browsers' shelves are kept. Empty for nowhere.
  Path shelves{};
};

/// Serves the page and the API until `stop` is raised. Throws if it cannot listen.
void serve(const ServerOptions& options, const std::function<void(int port)>& on_listening,
           const std::atomic<bool>& stop);

}  // namespace kingmaker::web

#pragma once

#include <functional>
#include <string>

namespace kingmaker {

using Warn = std::function<void(const std::string&)>;

/// How long work tells its front end what is going on, since no library prints. By default nobody
/// listens.
struct Notices {
  Warn warn = [](const std::string&) {};
  /// Something that went as it should.
  Warn note = [](const std::string&) {};
  /// Each text replaces the one before. An empty one ends them.
  Warn progress = [](const std::string&) {};
};

}  // namespace kingmaker

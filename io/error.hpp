// How a library tells its caller what has gone wrong, or is going on.
#pragma once

#include <fmt/format.h>
#include <functional>
#include <stdexcept>
#include <string>
#include <utility>

namespace kingmaker {

/// Bad data or a failed operation. The message is one line that names the cause.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// A request that makes no sense whatever the data: an unknown option, a value out of range.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// Input that is past a stated limit.
class TooLarge : public Error {
 public:
  using Error::Error;
};

/// A file from a later release. Unlike a damaged one, it must never be skipped or rebuilt.
class NewerFormat : public Error {
 public:
  using Error::Error;
};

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

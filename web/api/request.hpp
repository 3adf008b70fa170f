// What the routes of the API take and give, apart from HTTP. docs/api.md describes them.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "io/error.hpp"
#include "io/json.hpp"

namespace kingmaker::web {

constexpr size_t kMaxJsonBytes = 1 << 20;
constexpr size_t kMaxPdnBytes = 32 << 20;
constexpr double kMaxThinkSeconds = 30;

enum Status : int {
  kMalformed = 400,  ///< A UsageError.
  kForeign = 403,
  kUnknown = 404,
  kWrongMethod = 405,
  kLengthRequired = 411,
  kTooLarge = 413,
  kLongAddress = 414,
  kEncoded = 415,
  kAgainstRules = 422,  ///< Any other Error.
  kBusy = 429,
  kBroken = 500
};

/// An error with a status of its own.
class Refusal : public Error {
 public:
  template <class... Args>
  Refusal(Status status, fmt::format_string<Args...> format, Args&&... args)
      : Error(format, std::forward<Args>(args)...), status_(status) {}

  Status status() const { return status_; }

 private:
  Status status_;
};

Status status_of(const std::exception& error);
/// A library's message, with the page's remedy in the place of a flag.
std::string for_page(std::string message);
inline Json error_json(const std::exception& error) { return {{"error", for_page(error.what())}}; }

struct Request {
  std::string_view body;
  std::map<std::string, std::string> query;

  /// The body. Throws UsageError if it is no JSON, or nested too deep.
  Json json() const;
  std::string parameter(const std::string& name) const;
  std::string parameter_or(const std::string& name, const std::string& fallback = "") const {
    return query.contains(name) ? query.at(name) : fallback;
  }
};

/// Reads a JSON object. Whatever does not fit throws a UsageError that names the key.
class Fields {
 public:
  /// `object` must outlive this, and have no key beyond `known`.
  Fields(const Json& object, std::string_view what, const std::vector<std::string>& known);

  bool has(const std::string& key) const { return object_->contains(key); }
  std::string text(const std::string& key, const std::string& fallback = "") const;
  bool flag(const std::string& key) const;
  double number(const std::string& key, double fallback, double low, double high) const;
  int64_t integer(const std::string& key, int64_t fallback, int64_t low, int64_t high) const;
  // These are empty for a missing key.
  const Json& list(const std::string& key) const;
  const Json& object(const std::string& key) const;
  std::vector<std::pair<std::string, std::string>> pairs(const std::string& key) const;

 private:
  const Json& typed(const std::string& key, const Json& fallback) const;

  const Json* object_;
};

/// Work that takes a while. It reports as it goes, and ends soon after `stop` is raised.
using Report = std::function<void(const Json&)>;
using Job = std::function<void(const Report& report, const std::atomic<bool>& stop)>;

}  // namespace kingmaker::web

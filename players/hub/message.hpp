#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace kingmaker {

constexpr size_t kMaxHubLineBytes = 1 << 16;

/// A line of the Hub protocol: `command key=value key="a value" flag`.
struct HubMessage {
  std::string command;
  std::map<std::string, std::string> fields;  ///< A flag has an empty value.

  static HubMessage parse(std::string_view line);

  bool has(const std::string& key) const { return fields.contains(key); }
  std::string text(const std::string& key) const { return has(key) ? fields.at(key) : ""; }
  /// Throws if the field is there and is not a number.
  std::optional<double> number(const std::string& key) const;
};

/// A value in quotes. The protocol has no escapes, and a client chokes on "=" inside quotes, so
/// those characters are replaced.
std::string hub_quoted(std::string_view value);

}  // namespace kingmaker

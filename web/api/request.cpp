#include "web/api/request.hpp"

#include <algorithm>
#include <cmath>

#include "io/remedies.hpp"
#include "io/text.hpp"

namespace kingmaker::web {

Status status_of(const std::exception& error) {
  if (const auto* refusal = dynamic_cast<const Refusal*>(&error)) return refusal->status();
  if (dynamic_cast<const TooLarge*>(&error) != nullptr) return kTooLarge;
  if (dynamic_cast<const UsageError*>(&error) != nullptr) return kMalformed;
  return dynamic_cast<const Error*>(&error) != nullptr ? kAgainstRules : kBroken;
}

std::string for_page(std::string message) {
  for (const Remedy& remedy : kRemedies) {
    if (const size_t at = message.rfind(remedy.by_flag); at != std::string::npos)
      message.replace(at, remedy.by_flag.size(), remedy.on_page);
  }
  return message;
}

Json Request::json() const {
  require_json_limits(body);
  try {
    return Json::parse(body);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw UsageError("the body is not JSON: {}", excerpt(message.substr(message.find("] ") + 2)));
  }
}

std::string Request::parameter(const std::string& name) const {
  if (!query.contains(name)) throw UsageError("the query needs '{}'", name);
  return query.at(name);
}

Fields::Fields(const Json& object, std::string_view what, const std::vector<std::string>& known)
    : object_(&object) {
  if (!object.is_object()) throw UsageError("{} must be a JSON object", what);
  for (const auto& entry : object.items()) {
    if (std::ranges::count(known, entry.key()) == 0) {
      throw UsageError("{} has no key '{}'; it takes {}", what, excerpt(entry.key()),
                       join(known, ", "));
    }
  }
}

const Json& Fields::typed(const std::string& key, const Json& fallback) const {
  if (!has(key)) return fallback;
  const Json& value = object_->at(key);
  if (std::string_view(value.type_name()) != fallback.type_name())
    throw UsageError("'{}' must be a JSON {}, not {}", key, fallback.type_name(),
                     value.type_name());
  return value;
}

std::string Fields::text(const std::string& key, const std::string& fallback) const {
  return typed(key, fallback).get<std::string>();
}

bool Fields::flag(const std::string& key) const { return typed(key, false).get<bool>(); }

double Fields::number(const std::string& key, double fallback, double low, double high) const {
  const auto value = typed(key, fallback).get<double>();
  if (has(key) && (value < low || value > high))
    throw UsageError("'{}' must be from {} to {}, not {}", key, low, high, value);
  return value;
}

int64_t Fields::integer(const std::string& key, int64_t fallback, int64_t low, int64_t high) const {
  const double value = number(key, static_cast<double>(fallback), static_cast<double>(low),
                              static_cast<double>(high));
  if (value != std::floor(value)) throw UsageError("'{}' must be a whole number", key);
  return static_cast<int64_t>(value);
}

const Json& Fields::list(const std::string& key) const {
  static const Json empty = Json::array();
  return typed(key, empty);
}

const Json& Fields::object(const std::string& key) const {
  static const Json empty = Json::object();
  return typed(key, empty);
}

std::vector<std::pair<std::string, std::string>> Fields::pairs(const std::string& key) const {
  std::vector<std::pair<std::string, std::string>> pairs;
  for (const auto& entry : object(key).items()) {
    if (!entry.value().is_string() && !entry.value().is_number())
      throw UsageError("'{}' of '{}' must be text or a number", excerpt(entry.key()), key);
    pairs.emplace_back(entry.key(), entry.value().is_string() ? entry.value().get<std::string>()
                                                              : entry.value().dump());
  }
  return pairs;
}

}  // namespace kingmaker::web

#pragma once

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "arena/statistics.hpp"

namespace kingmaker {

using Json = nlohmann::ordered_json;

/// A path need not be valid UTF-8; JSON must be.
inline std::string json_line(const Json& object) {
  return object.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

inline void print_json(const Json& object) { fmt::print("{}", json_line(object)); }

/// Adds KEY, KEY_low and KEY_high.
inline void put_estimate(Json& object, const std::string& key, const Estimate& estimate) {
  object[key] = estimate.mean;
  object[key + "_low"] = estimate.low;
  object[key + "_high"] = estimate.high;
}

}  // namespace kingmaker

#pragma once

#include <fmt/format.h>

#include "arena/statistics.hpp"
#include "io/json.hpp"

namespace kingmaker {

inline void print_json(const Json& object) { fmt::print("{}", json_line(object)); }

/// Adds KEY, KEY_low and KEY_high.
inline void put_estimate(Json& object, const std::string& key, const Estimate& estimate) {
  object[key] = estimate.mean;
  object[key + "_low"] = estimate.low;
  object[key + "_high"] = estimate.high;
}

}  // namespace kingmaker

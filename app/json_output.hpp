#pragma once

#include <fmt/format.h>

#include "arena/reports.hpp"
#include "io/json.hpp"

namespace kingmaker {

inline void print_json(const Json& object) { fmt::print("{}", json_line(object)); }

}  // namespace kingmaker

#pragma once

#include <string_view>

#include "io/json.hpp"

namespace kingmaker::web {

/// Game `number` of a PDN text, in the form that requests post. Throws if it is missing or illegal.
Json record_json(std::string_view pdn, int64_t number, const std::string& encoding = "");

}  // namespace kingmaker::web

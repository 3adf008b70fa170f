#pragma once

#include <string_view>

#include "io/json.hpp"

namespace kingmaker::web {

/// Game `number` of a PDN text, in the form that requests post. Throws if it is missing or illegal.
/// `untagged` is the game of a record that names none, if not the default.
Json record_json(std::string_view pdn, int64_t number, const std::string& encoding = "",
                 const std::string& untagged = "");

}  // namespace kingmaker::web

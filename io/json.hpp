#pragma once

#include <nlohmann/json.hpp>

#include <string>

namespace kingmaker {

using Json = nlohmann::ordered_json;

/// A path need not be valid UTF-8; JSON must be.
inline std::string json_line(const Json& object) {
  return object.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace kingmaker

#pragma once

#include <map>
#include <string>
#include <string_view>

namespace kingmaker {

using Assets = std::map<std::string, std::string_view>;

/// The files that the program carries, by their paths in the source tree: "configs/kalah.toml".
const Assets& assets();

}  // namespace kingmaker

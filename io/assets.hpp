#pragma once

#include <map>
#include <string>
#include <string_view>

namespace kingmaker {

/// Files that a library carries, by their paths in the source tree.
using Assets = std::map<std::string, std::string_view>;

}  // namespace kingmaker

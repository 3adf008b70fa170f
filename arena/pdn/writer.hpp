#pragma once

#include <string>
#include <string_view>

#include "arena/pdn/record.hpp"

namespace kingmaker {

/// Standard PDN in UTF-8, ending in a blank line. The record's moves must know their seats.
std::string to_pdn(const GameRecord& record);

/// Text from outside any game, as "%" lines, which PDN readers skip.
std::string prose_to_pdn(std::string_view prose);

}  // namespace kingmaker

#pragma once

#include <vector>

#include "records/opening_file.hpp"

namespace kingmaker {

/// `count` openings that reach different positions, none of them lopsided, and the same every
/// time. All are equally long, so that none runs into another, and as short as their number
/// allows. There are fewer only if the game has no more.
std::vector<Opening> generate_openings(const Rules& rules, int count);

}  // namespace kingmaker

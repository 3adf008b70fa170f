#pragma once

#include <atomic>
#include <vector>

#include "records/opening.hpp"

namespace kingmaker {

/// `count` openings that reach different positions, each unbalanced but undecided. They are the
/// same every time, and a longer list begins with a shorter one. There are fewer only if the game
/// has no more, or if it is stopped. It uses the threads of the current TBB arena.
std::vector<Opening> sharp_openings(const Rules& rules, int count,
                                    const std::atomic<bool>* stop = nullptr);

}  // namespace kingmaker

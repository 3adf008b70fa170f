// Openings for matches. In a game with chance they are all the start, each with dice of its own.
#pragma once

#include <atomic>
#include <vector>

#include "records/opening.hpp"

namespace kingmaker {

/// `count` openings that reach different positions, none of them lopsided, and the same every
/// time. All are equally long, so that none runs into another, and as short as their number
/// allows. There are fewer only if the game has no more.
std::vector<Opening> generate_openings(const Rules& rules, int count);

/// `count` openings that reach different positions, each unbalanced but undecided. They are the
/// same every time, and a longer list begins with a shorter one. There are fewer only if the game
/// has no more, or if it is stopped. It uses the threads of the current TBB arena.
std::vector<Opening> sharp_openings(const Rules& rules, int count,
                                    const std::atomic<bool>* stop = nullptr);

/// The shortest openings that are neither barred nor lost by the shipped book.
/// Throws for a game without a book.
std::vector<Opening> ballots(const SharedRules& rules);

}  // namespace kingmaker

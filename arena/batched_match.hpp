#pragma once

#include <span>

#include "arena/match.hpp"

namespace kingmaker {

/// A match of tree search on a network, in one seat, against `opponent` in the others. The games of
/// all the openings go on at once, so that the network gets their positions in batches. It runs on
/// the calling thread, and if it is stopped only the openings that are finished count.
MatchResult play_batched_match(const SharedRules& rules, Evaluator& network,
                               const TreeSettings& search, const Entrant& opponent,
                               std::span<const Opening> openings, const std::atomic<bool>& stop);

}  // namespace kingmaker

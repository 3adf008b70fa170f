#pragma once

#include <string>

#include "engine/rules.hpp"
#include "train/settings.hpp"

namespace kingmaker {

/// The node counts of fixed searches and the checksum of the weights after a tiny seeded run, as
/// "baseline=N alphabeta=N mcts=N run=HEX". A change that only moves code or makes it faster leaves
/// it as it is. The checksum differs between processors and between builds of LibTorch.
std::string signature_of(const SharedRules& rules, const Settings& recipe);

}  // namespace kingmaker

// The stored form of training samples: some consecutive rounds, compressed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/game.hpp"
#include "selfplay/samples.hpp"

namespace kingmaker {

constexpr size_t kMaxShardBytes = size_t{1} << 31;

/// `label` is GameInfo::label(), so that samples are never taken for another variant's.
std::string encode_shard(std::string_view label, const std::vector<const Samples*>& rounds);
/// Throws if the bytes are damaged or hold samples of another game.
std::vector<Samples> decode_shard(std::string_view bytes, const GameInfo& game);

}  // namespace kingmaker

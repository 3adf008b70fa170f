#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/game.hpp"
#include "engine/rules.hpp"
#include "selfplay/samples.hpp"
#include "train/settings.hpp"

namespace kingmaker {

// The stored form of training samples: some consecutive rounds, compressed.

constexpr size_t kMaxShardBytes = size_t{1} << 31;

/// `label` is GameInfo::label(), so that samples are never taken for another variant's.
std::string encode_shard(std::string_view label, const std::vector<const Samples*>& rounds);
/// Throws if the bytes are damaged or hold samples of another game.
std::vector<Samples> decode_shard(std::string_view bytes, const GameInfo& game);

/// Saved samples: what `selfplay` wrote, or the replay window of a run.
class SampleFolder {
 public:
  /// A writer begins another file at about this size.
  static constexpr size_t kFileBytes = 16 << 20;

  explicit SampleFolder(Path root) : root_(std::move(root)) {}

  /// The game of the samples. Throws if there are none.
  SharedRules rules() const;
  /// Its files of samples, oldest first.
  std::vector<Path> shards() const;
  /// Hands over each round, oldest first. Throws if there are none, or one is damaged.
  void read(const GameInfo& game, const std::function<void(Samples)>& take) const;
  /// At most so many, the latest last.
  Batch newest(const GameInfo& game, int64_t wanted) const;

  /// Makes the folder ready for more samples, and keeps out other writers while the descriptor
  /// lives. Throws if it holds a run, another game's samples or other files.
  Descriptor open_for_writing(const Settings& settings) const;
  /// The number that the next file will have.
  int64_t next_number() const;
  void add(const GameInfo& game, const Samples& samples) const;

 private:
  Path description() const { return root_ / "selfplay.toml"; }

  Path root_;
};

}  // namespace kingmaker

// The two ways in which SelfPlay shares games out among threads.
#pragma once

#include "selfplay/selfplay.hpp"

namespace kingmaker {

struct RoundOrder {
  EvaluatorSource network;
  int games = 0;
  uint64_t seed = 0;
  double guidance = 0;
};

/// As the members of SelfPlay with the same names.
class RoundQueue {
 public:
  virtual ~RoundQueue() = default;
  virtual void order(RoundOrder order) = 0;
  virtual bool work(const Enough& enough) = 0;
  virtual bool ready() const = 0;
  virtual PlayedGames take() = 0;
  /// After an evaluator has failed, some games have no answer to go on from.
  virtual void drop_games() = 0;
};

/// Each thread plays one game at a time.
std::unique_ptr<RoundQueue> single_games(const Rules& rules, const EpisodeSettings& settings);
std::unique_ptr<RoundQueue> batched_games(const Rules& rules, const EpisodeSettings& settings,
                                          int batch, int first_batch, GameOrder order);

}  // namespace kingmaker

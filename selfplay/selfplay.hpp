#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>

#include "selfplay/episode.hpp"

namespace kingmaker {

/// What some games of self-play yielded.
struct Harvest {
  Samples samples;
  int64_t games = 0;
  int64_t decisive_games = 0;
  int64_t plies = 0;
  std::vector<int> longest_game;  ///< Its moves from the start. Most games stop before their end.

  void add(const Harvest& more);
};

/// The order in which games that are in flight together are handed over.
enum class GameOrder : uint8_t {
  kAsBegun,  ///< However few are taken, long ones have their share.
  kAsEnded,  ///< None waits for a long one, so a learner gets them fresh. It evens out over a run.
};

/// Plays games on every thread of the current TBB arena. A thread shares nothing with the others
/// but the weights, which it only reads.
class SelfPlay {
 public:
  /// Each thread evaluates batches of `games_in_flight` positions, one from each of so many games.
  /// Batches may begin as small as `first_in_flight`, and then grow as games end. That keeps a slow
  /// network from spreading a short time over more games than it can finish, and keeps the
  /// games that have yet to end a small share of all.
  SelfPlay(SharedRules rules, const EpisodeSettings& settings, int games_in_flight,
           int first_in_flight = INT32_MAX, GameOrder order = GameOrder::kAsBegun);
  ~SelfPlay();

  /// Returns once `games` have ended, or with nothing if `stop` is raised first. With one game in
  /// flight the harvest depends only on the network and `seed`, however many threads there are.
  /// With more, the other games carry over to the next call, which keeps every batch full.
  std::optional<Harvest> play(const EvaluatorSource& network, int games, uint64_t seed,
                              const std::atomic<bool>& stop, double guidance = 0);
  /// The same, but if it is stopped it returns the games that have ended.
  Harvest play_some(const EvaluatorSource& network, int games, uint64_t seed,
                    const std::atomic<bool>& stop, double guidance = 0);

 private:
  class Method;
  class Singly;
  class InBatches;

  SharedRules rules_;
  std::unique_ptr<Method> method_;
};

}  // namespace kingmaker

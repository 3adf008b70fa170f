#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "selfplay/episode.hpp"

namespace kingmaker {

/// What some games of self-play yielded.
struct PlayedGames {
  Samples samples;
  int64_t games = 0;
  int64_t decisive_games = 0;
  int64_t plies = 0;
  std::vector<int> longest_game;  ///< Its moves from the start. Most games stop before their end.

  void add(const PlayedGames& more);
  void add(FinishedGame game);
};

/// The order in which games that are in flight together are handed over.
enum class GameOrder : uint8_t {
  kAsBegun,  ///< However few are taken, long ones have their share.
  kAsEnded,  ///< None waits for a long one, so a learner gets them fresh. It evens out over a run.
};

/// Asked between evaluations, so it has to be cheap. True tells a player to leave its games.
using Enough = std::function<bool()>;

class RoundQueue;

/// Plays rounds of games in the order in which they were asked for. A thread that finds no more
/// games in one round begins those of the next, so none waits for a round's last game.
class SelfPlay {
 public:
  /// Each thread evaluates batches of `games_in_flight` positions, one from each of so many games.
  /// Batches may begin as small as `first_in_flight`, and then grow as games end. That keeps a slow
  /// network from spreading a short time over more games than it can finish.
  SelfPlay(SharedRules rules, const EpisodeSettings& settings, int games_in_flight,
           int first_in_flight = INT32_MAX, GameOrder order = GameOrder::kAsBegun);
  ~SelfPlay();

  /// Adds a round. With one game in flight its games depend only on the network and `seed`,
  /// whichever threads play it. With more, games carry over from round to round, which keeps every
  /// batch full, and all go on with the newest network.
  void order(EvaluatorSource network, int games, uint64_t seed, double guidance = 0);
  /// Plays on the calling thread for a while, and leaves what is unfinished to any other. Returns
  /// false if there was nothing to play. This alone may be called by many threads at once.
  bool work(const Enough& enough);
  /// Whether the oldest round has all its games.
  bool ready() const;
  /// Ends the oldest round, with the games that have ended.
  PlayedGames take();

  /// One round, on every thread of the current TBB arena. If it is stopped, it returns the games
  /// that have ended.
  PlayedGames play(const EvaluatorSource& network, int games, uint64_t seed,
                   const std::atomic<bool>& stop, double guidance = 0);

 private:
  SharedRules rules_;
  std::unique_ptr<RoundQueue> rounds_;
};

}  // namespace kingmaker

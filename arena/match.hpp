#pragma once

#include <atomic>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "arena/live_game.hpp"
#include "players/entrant.hpp"
#include "stats/statistics.hpp"

namespace kingmaker {

struct EntrantTally {
  int wins = 0;
  int forfeits = 0;
  int64_t moves = 0;  ///< Those with a choice, which the next two cover.
  double seconds = 0;
  uint64_t nodes = 0;

  void operator+=(const EntrantTally& more) {
    wins += more.wins;
    forfeits += more.forfeits;
    moves += more.moves;
    seconds += more.seconds;
    nodes += more.nodes;
  }

  double seconds_per_move() const { return moves > 0 ? seconds / static_cast<double>(moves) : 0; }
  double nodes_per_move() const {
    return moves > 0 ? static_cast<double>(nodes) / static_cast<double>(moves) : 0;
  }
};

struct MatchResult {
  std::vector<EntrantTally> entrants;
  int games = 0;
  int draws = 0;
  int capped = 0;
  int distinct_games = 0;
  /// The first entrant's mean score in each opening that was played from every seat.
  std::vector<double> sets;

  /// Counts the games and sets of another match between the same entrants too.
  void add(const MatchResult& more);

  int seats() const { return static_cast<int>(entrants.size()); }
  int losses() const { return games - entrants[0].wins - draws; }
  /// The first entrant's. A draw counts as an equal share.
  Estimate score() const { return mean_score(sets); }
  Estimate elo() const { return elo_of(score(), games, seats()); }
};

struct MatchOptions {
  TableRules table{};
  uint64_t seed = 1;
  bool record_scores = false;  ///< As a comment on each move that was searched.
  /// Abandons the games in progress; those that are finished still count.
  const std::atomic<bool>* stop = nullptr;

  // These are called one at a time, from any thread.
  /// Asked after each set. Once it says yes, no new set begins.
  std::function<bool(const MatchResult&)> enough{};
  std::function<void(const MatchResult&, const GameRecord&)> on_game{};
  std::function<void(const std::string&)> on_forfeit{};
};

/// Plays each opening once with each rotation of the entrants, one for each seat, on the threads
/// of the current TBB arena, or in a Relay on as many cores if an entrant gains by it.
MatchResult play_match(const SharedRules& rules, const std::vector<Entrant>& entrants,
                       std::span<const Opening> openings, const MatchOptions& options = {});

}  // namespace kingmaker

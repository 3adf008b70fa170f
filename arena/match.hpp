#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "arena/live_game.hpp"
#include "engine/search/player.hpp"
#include "players/entrant.hpp"
#include "stats/statistics.hpp"

namespace kingmaker {

/// Ends a game for two that both engines have long seen as level, or as won. Strong draughts
/// engines spend more than half of a match on such endings.
class Adjudicator {
 public:
  static constexpr int kLevelScore = 10;
  static constexpr int kLevelMoves = 4;  ///< By each side.

  /// Takes what a player thought of `board`, and returns whether the game is now a draw.
  bool draws(const Thought& thought, const Board& board) {
    if (board.move_count() == 1) return false;  // engines do not search a forced move
    ++level_moves_[board.mover()];
    if (!thought.scored() || std::abs(thought.score) > kLevelScore) level_moves_ = {};
    return std::ranges::min(level_moves_) >= kLevelMoves &&
           board.plies() >= board.info().ladder.earliest_draw_ply;
  }

  static constexpr int kWinningScore = 300;
  static constexpr int kWinningMoves = 2;  ///< By each side.

  /// The same for a win: returns the seat that has lost.
  std::optional<int> loser(const Thought& thought, const Board& board) {
    if (board.move_count() == 1) return std::nullopt;
    const int behind = thought.score > 0 ? 1 - board.mover() : board.mover();
    if (std::exchange(behind_, behind) != behind) winning_moves_ = {};
    ++winning_moves_[board.mover()];
    if (!thought.scored() || std::abs(thought.score) < kWinningScore) winning_moves_ = {};
    if (std::ranges::min(winning_moves_) < kWinningMoves) return std::nullopt;
    return behind;
  }

 private:
  std::array<int, 2> winning_moves_{};
  int behind_ = 0;
  std::array<int, 2> level_moves_{};
};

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
  std::array<int, kMaxSeats> seat_wins{};
  int64_t plies = 0;  ///< Of all games, with their openings.
  int capped = 0;
  int distinct_games = 0;
  /// The first entrant's mean score in each opening that was played from every seat.
  std::vector<double> sets;

  /// Counts the games and sets of another match between the same entrants too.
  void add(const MatchResult& more);

  int seats() const { return static_cast<int>(entrants.size()); }
  double mean_plies() const { return static_cast<double>(plies) / std::max(games, 1); }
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

/// A sequential test of one Elo difference against another.
struct Sprt {
  double elo0;
  double elo1;
  std::string verdict = "undecided";  ///< Or "H0" or "H1".
  double ratio = 0;

  /// Reads "0,10".
  static Sprt parse(const std::string& text);
  /// The first crossing decides, whatever the games that were still in progress add.
  bool decided_by(const MatchResult& result);
};

}  // namespace kingmaker

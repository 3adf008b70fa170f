// Tests a player on positions with known answers.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "players/entrant.hpp"
#include "records/problems.hpp"
#include "stats/statistics.hpp"

namespace kingmaker {

struct ErrorCount {
  std::string name;
  int positions = 0;
  int errors = 0;

  Estimate rate() const { return proportion(errors, positions); }
};

struct Miss {
  std::string set;
  int64_t line;
  std::string fen;
  std::string answer;  ///< The player's move, or "win", "draw" or "loss" for the mover.
  std::vector<std::string> right;
  bool proven = false;  ///< The player is certain of its result, so the file may be wrong.
  std::string saved_fen{};
};

struct SolveReport {
  ErrorCount total;                ///< It has the player's name.
  std::vector<ErrorCount> sets{};  ///< In the order of the file, as are the misses.
  std::vector<Miss> misses{};
  ErrorCount proven{"proven"};  ///< The problems that ask for a result, where it was certain.
};

/// On the threads of the current TBB arena. Each problem is a new game, so the order does not
/// matter. Where the answer is a result, the player's is its best_play(). If it is
/// stopped, the problems that are done count.
SolveReport solve_problems(const Rules& rules, const Entrant& entrant,
                           std::span<const Problem> problems, uint64_t seed = 1,
                           const std::atomic<bool>* stop = nullptr, const Notices& notices = {});

struct SolveRequest {
  Path file;
  std::string player = "shipped";
  GameChoice game{};
  std::string encoding{};
  uint64_t seed = 1;
  const std::atomic<bool>* stop = nullptr;
  Guests guests{};
};

SolveReport solve(const SolveRequest& request, const Notices& notices = {});

}  // namespace kingmaker

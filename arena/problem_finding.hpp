// Finds the positions in which one move alone keeps the result.
#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "players/entrant.hpp"
#include "records/pdn/record.hpp"

namespace kingmaker {

struct ProblemRequest {
  /// A file of games, or a run or model, which then plays some.
  Path source;
  GameChoice game{};
  std::string encoding{};
  std::string player{};  ///< Who judges. By default the shipped model, or else the run's.
  /// Only the problems that the player with this in their name missed. Without it, those that a
  /// person missed in a game that `play` or the page saved, and all of any other game.
  std::string person{};
  std::optional<int64_t> games{};  ///< The most to read, or how many a run plays.
  std::optional<int64_t> most{};
  const std::atomic<bool>* stop = nullptr;
};

struct FoundProblems {
  /// As a book has them: a position, its result, a task and the solution. Those of a run begin with
  /// the answers that its network thinks least of.
  std::vector<GameRecord> entries;
  int64_t games = 0;
  int64_t bad_games = 0;
  uint64_t nodes = 0;  ///< Of the searches that they rest on, or 0 if those were limited otherwise.
};

/// On the threads of the current TBB arena. If it is stopped, the games that are done count.
FoundProblems find_problems(const ProblemRequest& request, const Notices& notices = {});

}  // namespace kingmaker

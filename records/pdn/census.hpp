#pragma once

#include <map>
#include <string>
#include <vector>

#include "io/error.hpp"
#include "records/pdn/replay.hpp"

namespace kingmaker {

struct CensusRequest {
  Path file;
  SharedRules rules;  ///< Those of a game that names none.
  std::string encoding{};
  Path out{};  ///< Where the legal games are written, if anywhere. It may be the file itself.
  bool overwrite = false;
};

struct Census {
  /// The list of errors stops here, so that memory does not grow with a file of bad games.
  static constexpr size_t kMostErrorsListed = 1000;

  int64_t games = 0;
  int64_t legal_games = 0;
  int64_t plies = 0;
  std::map<std::string, int64_t> results{};  ///< As each game writes them.
  int64_t black_wins = 0;  ///< In a game without these colours, those of the first seat.
  int64_t white_wins = 0;
  int64_t draws = 0;
  std::vector<std::pair<int64_t, Fault>> errors{};  ///< Each with its game's number.
  std::string unwritten{};                          ///< Why nothing was written, if so.
};

/// Checks every game of a file, and rewrites it if asked. `on_error` hears of each bad game.
Census take_census(const CensusRequest& request, const Notices& notices, const Warn& on_error);

}  // namespace kingmaker

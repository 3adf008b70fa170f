// Optimises the parameters of a network's search by playing it against itself.
#pragma once

#include <string>

#include <vector>
#include "arena/tuning/spsa.hpp"
#include "io/files.hpp"

#include "arena/match.hpp"
#include "players/entrant.hpp"

namespace kingmaker {

// How far a tuning has got, so that it can be taken up again.

struct TuningState {
  std::string subject;  ///< The weights, the player's options and the parameters, as one text.
  Spsa spsa{};
  double seconds_left = 0;  ///< Of climbing.
  double budget = 0;        ///< What was last asked for.
  bool checked = false;
};

/// Leaves `state` as it is if there is no such file. Throws if the file is damaged, or is of
/// another subject.
void load_tuning(const Path& path, TuningState& state);
void save_tuning(const Path& path, const TuningState& state);

struct TuningRequest {
  std::string player = "shipped";  ///< Its own options are where the parameters start.
  GameChoice game{};
  std::vector<std::string> parameters{};  ///< Empty for all those of its search.
  /// Three quarters go on the climb, and the rest at most on the check. A finished tuning goes on
  /// for that much longer. An interrupted one has that much left, unless it was asked for before.
  double seconds = 300;
  Sprt sprt{0, 10};
  Path state{};  ///< Empty for a file in runs/ that is named for what is tuned.
  /// Where to write the model with the values, unless the check rejects them. Values that the file
  /// holds are replaced only if the check shows the new ones to be better.
  Path save{};
  bool overwrite = false;  ///< Even if that file holds something other than these weights.
  uint64_t seed = 1;
  const std::atomic<bool>* stop = nullptr;
};

struct TunedParameter {
  std::string name;
  double start;
  double value;
};

struct TuningReport {
  std::vector<TunedParameter> parameters;
  std::string player;  ///< With the values as its options.
  int64_t games = 0;   ///< Of the whole climb.
  Path state{};
  bool finished = false;
  MatchResult check{};         ///< The values against those at the start...
  bool against_saved = false;  ///< ...or against those that they would replace.
  Sprt sprt{0, 10};
  bool saved = false;
};

/// On the threads of the current TBB arena.
TuningReport tune(const TuningRequest& request, const Notices& notices = {});

}  // namespace kingmaker

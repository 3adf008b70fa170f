#pragma once

#include <string>
#include <vector>

#include "arena/rating/chart.hpp"
#include "arena/rating/ladder.hpp"
#include "players/entrant.hpp"

namespace kingmaker {

struct EvaluationRequest {
  /// Each is a run folder, a folder of runs, a model file, "shipped" or a guest.
  std::vector<std::string> sources;
  GameChoice game{};  ///< Unless it is made, the game is that of the first model.
  double margin = 45;
  std::string device = "auto";
  Path out{};  ///< The folder of the table and the plot; empty for the first run's own.
  const std::atomic<bool>* stop = nullptr;
  /// More opponents, as players' texts. Nothing says that they are frozen, so their games are not
  /// kept.
  std::vector<std::string> against{};
  Path problems{};  ///< A file of them, for each checkpoint to solve as well.
  std::string encoding{};
  Guests guests{};  ///< Their games are not kept. With one first, there are files only in `out`.
};

struct EvaluationReport {
  std::vector<Rating> ratings;  ///< The checkpoints in the order of training, then the rungs.
  std::optional<Leader> best;   ///< Of the checkpoints that still exist, if the games show one.
  std::string anchor;
  int seats = 2;
  int64_t games_played = 0;
  /// The path of the table and the plot, less ".csv" and ".svg". Empty if they could not be
  /// written.
  std::string stem{};
  std::string errors_stem{};  ///< The same for the error rates, if there were problems.

  /// The share of the points that a rating predicts with the anchor in every other seat.
  Estimate share_against_anchor(const Estimate& elo) const;
};

/// Rates checkpoints on the ladder, and keeps the games in their runs' folders. If it is stopped,
/// it reports what the games so far show, and a later call goes on from them.
EvaluationReport evaluate(const EvaluationRequest& request, const Notices& notices = {});

}  // namespace kingmaker

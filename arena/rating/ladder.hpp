// A fixed ladder of opponents, limited by nodes and not by time, so that ratings compare across
// runs and machines.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "arena/openings.hpp"
#include "arena/rating/fit.hpp"
#include "players/entrant.hpp"

namespace kingmaker {

/// Raise this with any change to how a rung or a candidate plays, or to the openings; a new rung
/// needs none. A test pins their moves and node counts.
constexpr int kLadderVersion = 1;
constexpr double kAnchorElo = 1500;
constexpr int kCandidateSimulations = 200;
constexpr int kLadderOpenings = 400;
constexpr double kHeadroom = 300;

struct Rung {
  Entrant entrant;
  double cost;  ///< Roughly the time of a move, where a candidate's is 1.
};

struct Ladder {
  std::vector<Rung> rungs;  ///< Weakest first.
  std::string anchor;       ///< The rung that is rated kAnchorElo.
  /// The next rungs, weakest first. They are slow, so each takes part only if no rung before it is
  /// kHeadroom above every candidate.
  std::vector<Rung> upper{};
  std::vector<Rung> given{};  ///< A user's own opponents, which every candidate meets.
};

/// Without the upper rungs.
Ladder make_ladder(const SharedRules& rules);
/// None for a game that has no reference model.
std::vector<Rung> upper_rungs(const SharedRules& rules);
/// A network as the ladder rates it.
Entrant candidate_entrant(const SharedRules& rules, std::string name, EvaluatorSource network);

struct Survey {
  int seats = 2;
  double margin = 45;               ///< The half-width of interval to reach, in Elo.
  int most_sets = kLadderOpenings;  ///< For one pairing.
  /// Plays sets `first` to `first + count` of a pairing and returns their scores, or nothing to
  /// stop.
  std::function<std::vector<double>(const Pairing&, int first, int count)> play;
  /// Called between batches with the widest half-width that is still being worked on.
  std::function<void(double)> on_progress = [](double) {};
  /// Batches are chosen together until they cost so many times the dearest of them, and are then
  /// played side by side in the current TBB arena.
  int batches_at_once = 1;
};

/// Adds to `results` until every player but the upper rungs is rated within the margin, or no games
/// can help. Each batch goes where it narrows the widest interval most for its cost. Beating one's
/// own ancestors proves little, so candidates meet each other only where the rungs cannot tell them
/// apart. Returns false if it was stopped.
bool survey_ladder(const Ladder& ladder, const std::vector<std::string>& candidates,
                   const Survey& survey, Results& results);

struct Leader {
  std::string name;
  std::vector<std::string> level_with{};  ///< The others that the games do not show to be weaker.
};

/// The candidate that is rated highest, if the games show that no other is better by more than two
/// ratings within `margin` could hide.
std::optional<Leader> leader_of(const std::vector<std::string>& candidates, const RatingFit& fit,
                                double margin);

}  // namespace kingmaker

#include "arena/rating/kept.hpp"

#include <algorithm>

#include "arena/rating/checkpoints.hpp"
#include "arena/rating/results_file.hpp"

namespace kingmaker {
namespace {

std::optional<Leader> marked_leader(const RunFolder& run,
                                    const std::vector<Checkpoint>& checkpoints,
                                    const RatingFit& fit) {
  const auto best = std::ranges::find(checkpoints, run.best_checkpoint(), &Checkpoint::path);
  const auto is_rated = [&](const Checkpoint& each) { return fit.rates(each.key()); };
  if (best == checkpoints.end() || !std::ranges::all_of(checkpoints, is_rated)) return std::nullopt;
  Leader leader{best->path};
  for (const Checkpoint& other : checkpoints) {
    if (&other != &*best && fit.lead({best->key(), other.key()}).low <= 0)
      leader.level_with.push_back(other.path);
  }
  return leader;
}

}  // namespace

KeptRatings kept_ratings(const RunFolder& run, const SharedRules& rules) {
  const Results results = load_results(results_path(run.ratings_folder()));
  if (results.empty()) return {};
  Ladder ladder = make_ladder(rules);
  const RatingFit fit(results, rules->info().seats(), ladder.anchor, kAnchorElo);
  std::vector<Rating> ratings;
  const std::vector<Checkpoint> checkpoints = checkpoints_of(run.root(), rules->info(), {});
  for (const Checkpoint& each : checkpoints) {
    const std::string key = each.key();
    if (!fit.rates(key)) continue;
    ratings.push_back(
        {each.path, fit.elo(key), fit.games(key), each.source, each.model.trained.seconds});
  }
  std::ranges::move(upper_rungs(rules), std::back_inserter(ladder.rungs));
  for (const Rung& rung : ladder.rungs) {
    const std::string& name = rung.entrant.name;
    if (fit.rates(name)) ratings.push_back({name, fit.elo(name), fit.games(name)});
  }
  return {ratings, marked_leader(run, checkpoints, fit)};
}

}  // namespace kingmaker

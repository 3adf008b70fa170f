#include "arena/rating/kept.hpp"

#include "arena/rating/checkpoints.hpp"
#include "arena/rating/ladder.hpp"
#include "arena/rating/results_file.hpp"

namespace kingmaker {

std::vector<Rating> kept_ratings(const RunFolder& run, const SharedRules& rules) {
  const Results results = load_results(results_path(run.ratings_folder()));
  if (results.empty()) return {};
  Ladder ladder = make_ladder(rules);
  const RatingFit fit(results, rules->info().seats(), ladder.anchor, kAnchorElo);
  std::vector<Rating> ratings;
  for (const Checkpoint& each : checkpoints_of(run.root(), rules->info(), {})) {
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
  return ratings;
}

}  // namespace kingmaker

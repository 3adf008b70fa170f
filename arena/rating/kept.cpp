#include "arena/rating/kept.hpp"

#include <algorithm>

#include "io/json.hpp"
#include "players/models.hpp"

namespace kingmaker {
namespace {

constexpr int kResultsVersion = 1;
constexpr size_t kMaxResultsBytes = 16 << 20;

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

std::vector<Checkpoint> checkpoints_of(const std::string& source, const GameInfo& game,
                                       const Notices& notices) {
  if (source == "shipped") return {{source, source, shipped_model(game)}};
  std::vector<Checkpoint> found;
  const RunFolder run(source);
  for (const Path& path : run.checkpoints()) {
    try {
      found.push_back({source, path, load_model(path)});
    } catch (const Error& error) {
      if (std::filesystem::exists(path)) notices.warn(error.what());
    }
  }
  if (found.empty()) {
    found.push_back({source, std::filesystem::is_directory(source) ? run.model() : Path(source),
                     load_model_or_run(source, notices)});
  }
  return found;
}

std::vector<std::string> runs_and_models(const std::vector<std::string>& sources,
                                         const SharedRules& game) {
  std::vector<std::string> found;
  for (const std::string& source : sources) {
    const size_t before = found.size();
    const bool is_run = RunFolder(source).holds_run();
    for (const Path& run : is_run ? std::vector<Path>() : runs_in(source)) {
      if (!std::filesystem::exists(RunFolder(run).model())) continue;
      const Model model = load_model_or_run(run);
      if (!game || is_for(model, game->info())) found.push_back(run.string());
    }
    if (found.size() == before) found.push_back(source);
  }
  return found;
}

Path results_path(const Path& folder) {
  return folder / fmt::format("ladder-{}.json", kLadderVersion);
}

Results load_results(const Path& path) {
  Results results;
  if (!std::filesystem::exists(path)) return results;
  const std::string text = read_file(path, kMaxResultsBytes);
  try {
    require_json_limits(text);
    const auto file = Json::parse(text);
    require_format_version(path.string(), file.at("version").get<int64_t>(), kResultsVersion);
    for (const auto& entry : file.at("pairings")) {
      const SetSums sums{entry.at("sets").get<int>(), entry.at("sum").get<double>(),
                         entry.at("squares").get<double>()};
      if (sums.count < 1 || sums.count > kLadderOpenings || sums.sum < 0 || sums.sum > sums.count) {
        throw Error("{} holds an impossible result", path.string());
      }
      results[{entry.at("player").get<std::string>(), entry.at("opponent").get<std::string>()}] =
          sums;
    }
  } catch (const UsageError& error) {
    throw Error("{} is damaged: {}", path.string(), error.what());
  } catch (const Json::exception&) {
    throw Error("{} is damaged", path.string());
  }
  return results;
}

void save_results(const Results& results, const Path& path) {
  auto pairings = Json::array();
  for (const auto& [pairing, sums] : results) {
    pairings.push_back({{"player", pairing.first},
                        {"opponent", pairing.second},
                        {"sets", sums.count},
                        {"sum", sums.sum},
                        {"squares", sums.squares}});
  }
  const Json file{{"version", kResultsVersion}, {"ladder", kLadderVersion}, {"pairings", pairings}};
  write_file(path, file.dump(1) + "\n");
}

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

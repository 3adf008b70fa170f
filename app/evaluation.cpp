#include "app/evaluation.hpp"

#include <algorithm>
#include <set>

#include "app/console.hpp"
#include "app/models.hpp"
#include "arena/match.hpp"
#include "arena/rating/results_file.hpp"
#include "engine/catalog.hpp"
#include "nn/torch/evaluator.hpp"
#include "train/run_folder.hpp"

namespace kingmaker {
namespace {

/// A run may be training, so a checkpoint that has gone or is damaged is passed over.
std::vector<Checkpoint> checkpoints_of(const std::string& source, const GameInfo& game) {
  if (source == "shipped") return {{source, source, shipped_model(game)}};
  std::vector<Checkpoint> found;
  const RunFolder run(source);
  for (const Path& path : run.checkpoints()) {
    try {
      found.push_back({source, path, load_model(path)});
    } catch (const Error& error) {
      if (std::filesystem::exists(path)) print_warning(error.what());
    }
  }
  if (found.empty()) {
    found.push_back({source, std::filesystem::is_directory(source) ? run.model() : Path(source),
                     load_model_or_run(source)});
  }
  return found;
}

/// Each folder of runs gives way to those of its runs that have a model, and are of `game`.
std::vector<std::string> expanded(const std::vector<std::string>& sources,
                                  const SharedRules& game) {
  std::vector<std::string> found;
  for (const std::string& source : sources) {
    const size_t before = found.size();
    const bool is_run = RunFolder(source).holds_run();
    for (const Path& run : is_run ? std::vector<Path>() : runs_in(source)) {
      if (!std::filesystem::exists(RunFolder(run).model())) continue;
      const Model model = load_model_or_run(run);
      if (!game || (model.game == game->info().name && model.rules == game->info().options))
        found.push_back(run.string());
    }
    if (found.size() == before) found.push_back(source);
  }
  return found;
}

/// Someone else's run can be rated although nothing can be kept in it.
void keep(const RunFolder& run, const std::function<void(const RunFolder&)>& write) {
  if (!run.takes_ratings()) return;
  try {
    make_folder(run.ratings_folder());
    write(run);
  } catch (const Error& error) {
    print_warning(error.what());
  }
}

}  // namespace

Evaluation::Evaluation(const std::vector<std::string>& sources, const std::string& device,
                       SharedRules rules)
    : sources_(expanded(sources, rules)), rules_(std::move(rules)) {
  for (const std::string& source : sources_) {
    if (rules_ || source == "shipped") continue;
    const Model model = load_model_or_run(source);
    rules_ = make_rules(model.game, model.rules);
  }
  if (!rules_) rules_ = make_rules(game_names()[0]);
  for (const std::string& source : sources_) {
    std::ranges::move(checkpoints_of(source, game()), std::back_inserter(checkpoints_));
    if (source == "shipped" || !std::filesystem::is_directory(source)) continue;
    runs_.push_back(source);
    if (!RunFolder(source).takes_ratings())
      print_warning(fmt::format("{} is read-only, so its games will not be kept", source));
  }
  ladder_ = make_ladder(rules_);
  for (const Rung& rung : ladder_.rungs) entrants_[rung.entrant.name] = rung.entrant;
  for (const Checkpoint& checkpoint : checkpoints_) {
    try {
      require_fit(checkpoint.model, game());
    } catch (const Error& error) {
      throw Error("{}: {}; rate one game at a time, as --game does", checkpoint.source,
                  error.what());
    }
    const Entrant entrant =
        candidate_entrant(rules_, checkpoint.key(), network_for(checkpoint.model, device));
    if (entrants_.emplace(entrant.name, entrant).second) candidates_.push_back(entrant.name);
  }
  for (const std::string& run : runs_) recall(results_path(RunFolder(run).ratings_folder()));
}

bool Evaluation::play(double margin) {
  const std::vector<Opening> openings = generate_openings(*rules_, kLadderOpenings);
  ProgressLine progress;
  Stopwatch since_saved;
  const auto play_sets = [&](const Pairing& pairing, int first, int count) {
    const MatchResult match = play_match(
        rules_, one_against_all(*rules_, entrants_.at(pairing.first), entrants_.at(pairing.second)),
        std::span(openings).subspan(first, count),
        {.seed = static_cast<uint64_t>(first), .stop = &interruption()});
    games_played_ += match.games;
    return interruption() ? std::vector<double>() : match.sets;
  };
  const auto on_progress = [&](double widest) {
    progress.show(
        fmt::format("{} games played; the widest interval is ±{:.0f} Elo", games_played_, widest));
    if (since_saved.seconds() < 10) return;
    save();
    since_saved = {};
  };
  const bool done = survey_ladder(
      ladder_, candidates_,
      {game().seats(), margin, static_cast<int>(openings.size()), play_sets, on_progress},
      results_);
  save();
  return done;
}

std::vector<Rating> Evaluation::ratings() const {
  const RatingFit fit(results_, game().seats(), anchor(), kAnchorElo);
  std::vector<Rating> ratings;
  for (const Checkpoint& checkpoint : checkpoints_) {
    if (!fit.rates(checkpoint.key())) continue;
    ratings.push_back({checkpoint.path.string(), fit.elo(checkpoint.key()),
                       fit.games(checkpoint.key()), checkpoint.source,
                       checkpoint.model.trained.seconds});
  }
  if (ratings.empty()) throw Error("interrupted before any checkpoint was rated");
  for (const Rung& rung : ladder_.rungs) {
    ratings.push_back(
        {rung.entrant.name, fit.elo(rung.entrant.name), fit.games(rung.entrant.name)});
  }
  return ratings;
}

Rating Evaluation::mark_best(std::vector<Rating> ratings) const {
  // A run that is training may have thinned a checkpoint away since it was loaded.
  std::erase_if(ratings, [](const Rating& rating) {
    return rating.run.empty() ||
           (rating.name != "shipped" && !std::filesystem::exists(rating.name));
  });
  if (ratings.empty()) throw Error("every checkpoint that was rated has since been deleted");
  std::ranges::stable_sort(ratings, {}, [](const Rating& rating) { return -rating.elo.mean; });
  for (const std::string& run : runs_) {
    const auto best = std::ranges::find(ratings, run, &Rating::run);
    if (best == ratings.end()) continue;
    keep(RunFolder(run), [&](const RunFolder& folder) {
      write_file(folder.best_marker(), Path(best->name).filename().string() + "\n");
    });
  }
  return ratings[0];
}

/// Games between rungs are the same in every run, so the longest series serves for all.
void Evaluation::recall(const Path& path) {
  try {
    for (const auto& [pairing, sums] : load_results(path)) {
      const bool present = entrants_.contains(pairing.first) && entrants_.contains(pairing.second);
      if (present && sums.count > results_[pairing].count) results_[pairing] = sums;
    }
  } catch (const NewerFormat&) {
    throw;
  } catch (const Error& error) {
    print_warning(fmt::format("{}; its games will be played again", error.what()));
  }
}

void Evaluation::save() const {
  for (const std::string& run : runs_) {
    std::set<std::string> players;
    for (const Rung& rung : ladder_.rungs) players.insert(rung.entrant.name);
    for (const Checkpoint& checkpoint : checkpoints_) {
      if (checkpoint.source == run) players.insert(checkpoint.key());
    }
    Results own = results_;
    std::erase_if(own, [&](const auto& entry) { return !players.contains(entry.first.first); });
    keep(RunFolder(run), [&](const RunFolder& folder) {
      save_results(own, results_path(folder.ratings_folder()));
    });
  }
}

}  // namespace kingmaker

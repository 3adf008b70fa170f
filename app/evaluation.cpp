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
std::vector<Checkpoint> checkpoints_of(const std::string& source) {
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

/// Someone else's run can be rated although nothing can be kept in it.
void keep(const RunFolder& run, const std::function<void(const RunFolder&)>& write) {
  try {
    make_folder(run.ratings_folder());
    write(run);
  } catch (const Error& error) {
    print_warning(error.what());
  }
}

}  // namespace

Evaluation::Evaluation(const std::vector<std::string>& sources, const std::string& device) {
  for (const std::string& source : sources) {
    std::ranges::move(checkpoints_of(source), std::back_inserter(checkpoints_));
    if (std::filesystem::is_directory(source)) runs_.push_back(source);
  }
  rules_ = make_rules(checkpoints_[0].model.game, checkpoints_[0].model.rules);
  ladder_ = make_ladder(rules_);
  for (const Rung& rung : ladder_.rungs) entrants_[rung.entrant.name] = rung.entrant;
  for (const Checkpoint& checkpoint : checkpoints_) {
    require_fit(checkpoint.model, game());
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

void Evaluation::mark_best(const std::vector<Rating>& ratings) const {
  for (const std::string& run : runs_) {
    const Rating best = std::ranges::max(ratings, {}, [&](const Rating& rating) {
      return std::pair(rating.run == run, rating.elo.mean);
    });
    if (best.run == run)
      keep(RunFolder(run), [&](const RunFolder& folder) {
        write_file(folder.best_marker(), Path(best.name).filename().string() + "\n");
      });
  }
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

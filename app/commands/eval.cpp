#include <algorithm>
#include <set>

#include "app/commands/commands.hpp"
#include "app/console.hpp"
#include "app/json_output.hpp"
#include "app/players.hpp"
#include "arena/match.hpp"
#include "arena/rating/chart.hpp"
#include "arena/rating/ladder.hpp"
#include "arena/rating/results_file.hpp"
#include "engine/catalog.hpp"
#include "nn/torch/evaluator.hpp"
#include "train/run_folder.hpp"

namespace kingmaker {
namespace {

struct Checkpoint {
  std::string source;  ///< The run folder or model file that the user named.
  Path path;
  Model model;

  /// Its name in the results, which holds wherever the file is moved.
  std::string key() const { return "model:" + model.fingerprint(); }
};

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

class Evaluation {
 public:
  Evaluation(const std::vector<std::string>& sources, const std::string& device) {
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

  const GameInfo& game() const { return rules_->info(); }
  const std::string& anchor() const { return ladder_.anchor; }
  int64_t games_played() const { return games_played_; }

  /// Returns false if it was interrupted. The games so far are kept either way.
  bool play(double margin) {
    const std::vector<Opening> openings = generate_openings(*rules_, kLadderOpenings);
    ProgressLine progress;
    Stopwatch since_saved;
    const auto play_sets = [&](const Pairing& pairing, int first, int count) {
      const MatchResult match = play_match(
          rules_,
          one_against_all(*rules_, entrants_.at(pairing.first), entrants_.at(pairing.second)),
          std::span(openings).subspan(first, count),
          {.seed = static_cast<uint64_t>(first), .stop = &interruption()});
      games_played_ += match.games;
      return interruption() ? std::vector<double>() : match.sets;
    };
    const auto on_progress = [&](double widest) {
      progress.show(fmt::format("{} games played; the widest interval is ±{:.0f} Elo",
                                games_played_, widest));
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

  /// The checkpoints in the order of training, then the rungs.
  std::vector<Rating> ratings() const {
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

  void mark_best(const std::vector<Rating>& ratings) const {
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

 private:
  /// Games between rungs are the same in every run, so the longest series serves for all.
  void recall(const Path& path) {
    try {
      for (const auto& [pairing, sums] : load_results(path)) {
        const bool present =
            entrants_.contains(pairing.first) && entrants_.contains(pairing.second);
        if (present && sums.count > results_[pairing].count) results_[pairing] = sums;
      }
    } catch (const NewerFormat&) {
      throw;
    } catch (const Error& error) {
      print_warning(fmt::format("{}; its games will be played again", error.what()));
    }
  }

  void save() const {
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

  /// Someone else's run can be rated although nothing can be kept in it.
  static void keep(const RunFolder& run, const std::function<void(const RunFolder&)>& write) {
    try {
      make_folder(run.ratings_folder());
      write(run);
    } catch (const Error& error) {
      print_warning(error.what());
    }
  }

  std::vector<Checkpoint> checkpoints_;
  std::vector<std::string> runs_;
  SharedRules rules_;
  Ladder ladder_;
  std::map<std::string, Entrant> entrants_;
  std::vector<std::string> candidates_;
  Results results_;
  int64_t games_played_ = 0;
};

/// The share of the points that a rating would take with the anchor in every other seat.
Estimate share_against_anchor(const Estimate& elo, int seats) {
  const auto share = [&](double rating) { return score_of(rating - kAnchorElo, seats); };
  return {share(elo.mean), share(elo.low), share(elo.high)};
}

void print_table(const std::vector<Rating>& ratings, const Evaluation& evaluation) {
  const int seats = evaluation.game().seats();
  const size_t width = std::ranges::max(ratings, {}, [](const Rating& rating) {
                         return rating.name.size();
                       }).name.size();
  fmt::print("{:<{}} {:>8} {:>6} {:>6} {:>6}  {} against {}\n", "player", width, "trained", "Elo",
             "95%", "games", seats > 2 ? "share of wins" : "score", evaluation.anchor());
  for (const Rating& rating : ratings) {
    fmt::print("{:<{}} {:>8} {:>6.0f} {:>6} {:>6}  {}\n", rating.name, width,
               rating.run.empty() ? "" : clock_text(rating.seconds), rating.elo.mean,
               rating.name == evaluation.anchor()
                   ? "fixed"
                   : fmt::format("±{:.0f}", rating.elo.high - rating.elo.mean),
               rating.games, share_text(share_against_anchor(rating.elo, seats)));
  }
}

/// The path of the CSV and the plot, without its extension.
std::string output_stem(const Arguments& arguments) {
  const std::vector<std::string> sources = arguments.list("RUN");
  const bool is_run = std::filesystem::is_directory(sources[0]);
  const Path folder =
      arguments.text("--out", is_run ? RunFolder(sources[0]).ratings_folder().string() : ".");
  if (arguments.has("--out")) make_folder(folder);
  if (sources.size() > 1) return folder / "comparison";
  return folder / (is_run ? "ratings" : Path(sources[0]).stem().string() + "-ratings");
}

int run(const Arguments& arguments) {
  if (!arguments.has("RUN")) throw UsageError("name a run folder or a model file");
  const auto margin = static_cast<double>(arguments.integer("--margin", 45, 5, 1000));
  Evaluation evaluation(arguments.list("RUN"), arguments.text("--device", "auto"));
  const std::string stem = output_stem(arguments);
  if (!evaluation.play(margin)) print_note("Interrupted. The same command goes on from here.");
  const std::vector<Rating> ratings = evaluation.ratings();
  const Rating best = std::ranges::max(ratings, {}, [](const Rating& rating) {
    return std::pair(!rating.run.empty(), rating.elo.mean);
  });
  evaluation.mark_best(ratings);

  if (arguments.json()) {
    Json json{{"ratings", Json::array()},
              {"best", best.name},
              {"ladder", kLadderVersion},
              {"anchor", evaluation.anchor()},
              {"games_played", evaluation.games_played()},
              {"csv", stem + ".csv"},
              {"svg", stem + ".svg"}};
    for (const Rating& rating : ratings) {
      Json row{{"name", rating.name},
               {"games", rating.games},
               {"kind", rating.run.empty() ? "rung" : "checkpoint"}};
      put_estimate(row, "elo", rating.elo);
      put_estimate(row, "share", share_against_anchor(rating.elo, evaluation.game().seats()));
      if (!rating.run.empty()) row["seconds"] = rating.seconds;
      json["ratings"].push_back(row);
    }
    print_json(json);
  } else {
    print_table(ratings, evaluation);
    fmt::print("\nBest checkpoint: {}\n{} new games. Table and plot: {}.csv and .svg\n", best.name,
               evaluation.games_played(), stem);
  }
  write_file(stem + ".csv", ratings_csv(ratings));
  write_file(stem + ".svg",
             ratings_svg(ratings, fmt::format("{}: strength at {} simulations a move, ladder {}",
                                              evaluation.game().label(), kCandidateSimulations,
                                              kLadderVersion)));
  return 0;
}

}  // namespace

Command eval_command() {
  return {"eval",
          "Rate checkpoints on a fixed ladder, and plot Elo against training time",
          {"runs/checkers", "runs/wide runs/narrow --out plots"},
          {{{"RUN", "PATH", "Run folders or model files of one game", Option::kRepeated},
            {"--margin", "ELO", "Play until each 95% interval is within this (default: 45)"},
            {"--out", "DIR", "Where the CSV and SVG go (default: the first run's ratings folder)"},
            device_option(),
            threads_option(),
            json_option()}},
          run};
}

}  // namespace kingmaker

#include <algorithm>

#include "app/commands/commands.hpp"
#include "app/console.hpp"
#include "app/evaluation.hpp"
#include "app/json_output.hpp"
#include "app/players.hpp"
#include "engine/error.hpp"
#include "train/run_folder.hpp"

namespace kingmaker {
namespace {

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
std::string output_stem(const Arguments& arguments, const std::vector<std::string>& sources) {
  const RunFolder run(sources[0]);
  const bool in_run = std::filesystem::is_directory(run.root()) && run.takes_ratings();
  const Path folder = arguments.text("--out", in_run ? run.ratings_folder().string() : ".");
  if (arguments.has("--out")) make_folder(folder);
  if (sources.size() > 1) return folder / "comparison";
  if (in_run || (arguments.has("--out") && run.holds_run())) return folder / "ratings";
  return folder / ((run.root() / "").parent_path().stem().string() + "-ratings");
}

int run_eval(const Arguments& arguments) {
  if (!arguments.has("RUN")) throw UsageError("name a run folder or a model file");
  const auto margin = static_cast<double>(arguments.integer("--margin", 45, 5, 1000));
  const bool chosen = arguments.has("--game") || !rule_options(arguments).empty();
  Evaluation evaluation(arguments.list("RUN"), arguments.text("--device", "auto"),
                        chosen ? choose_rules(arguments) : nullptr);
  const std::string stem = output_stem(arguments, evaluation.sources());
  require_own_charts(stem);
  if (!evaluation.play(margin)) print_note("Interrupted. The same command goes on from here.");
  const std::vector<Rating> ratings = evaluation.ratings();
  const Rating best = evaluation.mark_best(ratings);
  bool written = true;
  try {
    write_file(stem + ".csv", ratings_csv(ratings));
    write_file(stem + ".svg",
               ratings_svg(ratings, fmt::format("{}: strength at {} simulations a move, ladder {}",
                                                evaluation.game().label(), kCandidateSimulations,
                                                kLadderVersion)));
  } catch (const Error& error) {
    print_warning(fmt::format("{}; name a folder for the table and plot with --out", error.what()));
    written = false;
  }

  if (arguments.json()) {
    Json json{{"ratings", Json::array()},
              {"best", best.name},
              {"ladder", kLadderVersion},
              {"anchor", evaluation.anchor()},
              {"games_played", evaluation.games_played()},
              {"csv", written ? Json(stem + ".csv") : Json()},
              {"svg", written ? Json(stem + ".svg") : Json()}};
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
    fmt::print("\nBest checkpoint: {}\n{} new games.{}\n", best.name, evaluation.games_played(),
               written ? " Table and plot: " + stem + ".csv and .svg" : "");
  }
  return written || !arguments.has("--out") ? 0 : 1;
}

}  // namespace

Command eval_command() {
  return {"eval",
          "Rate checkpoints on a fixed ladder, and plot Elo against training time",
          {"runs/checkers", "runs/wide runs/narrow --out plots"},
          {{{"RUN", "PATH", "Runs, folders of runs, model files or shipped, all of one game",
             Option::kRepeated},
            {"--margin", "ELO", "Play until each 95% interval is within this (default: 45)"},
            {"--out", "DIR", "Where the CSV and SVG go (default: the first run's ratings folder)"},
            device_option(),
            threads_option(),
            json_option()},
           game_options()},
          run_eval};
}

}  // namespace kingmaker

#include <algorithm>

#include "app/command.hpp"
#include "app/console.hpp"
#include "arena/rating/evaluation.hpp"
#include "arena/reports.hpp"
#include "io/text.hpp"

namespace kingmaker {
namespace {

std::string margin_text(const Estimate& elo) {
  if (elo.high >= kEloLimit)
    return elo.low <= -kEloLimit ? "open" : fmt::format(">{:.0f}", elo.low);
  if (elo.low <= -kEloLimit) return fmt::format("<{:.0f}", elo.high);
  return fmt::format("±{:.0f}", elo.high - elo.mean);
}

std::string best_text(const std::optional<Leader>& best) {
  if (!best) return "The games so far do not show which checkpoint is best.";
  if (best->level_with.empty()) return "Best checkpoint: " + best->name;
  return fmt::format("Rated highest: {}\nThe games cannot tell it from: {}", best->name,
                     join(best->level_with, ", "));
}

void print_table(const EvaluationReport& report) {
  size_t width = 0;
  for (const Rating& rating : report.ratings) width = std::max(width, rating.name.size());
  fmt::print("{:<{}} {:>8} {:>6} {:>6} {:>6}  predicted {} against {}\n", "player", width,
             "trained", "Elo", "95%", "games", report.seats > 2 ? "share of wins" : "score",
             report.anchor);
  for (const Rating& rating : report.ratings) {
    fmt::print("{:<{}} {:>8} {:>6.0f} {:>6} {:>6}  {}\n", rating.name, width,
               rating.run.empty() ? "" : clock_text(rating.seconds), rating.elo.mean,
               rating.name == report.anchor ? "fixed" : margin_text(rating.elo), rating.games,
               share_text(report.share_against_anchor(rating.elo)));
  }
  bool headed = false;
  for (const Rating& rating : report.ratings) {
    if (!rating.error_rate) continue;
    if (!std::exchange(headed, true))
      fmt::print("\n{:<{}} {:>8}  error rate\n", "player", width, "trained");
    fmt::print("{:<{}} {:>8}  {}\n", rating.name, width, clock_text(rating.seconds),
               share_text(*rating.error_rate));
  }
  fmt::print("\n{}\n{} new games.{}\n", best_text(report.best), report.games_played,
             report.stem.empty() ? "" : " Table and plot: " + report.stem + ".csv and .svg");
  if (!report.errors_stem.empty()) fmt::print("Error rates: {}.csv and .svg\n", report.errors_stem);
}

int run_eval(const Arguments& arguments) {
  const auto margin = static_cast<double>(arguments.integer("--margin", 45, 5, 1000));
  const EvaluationReport report =
      evaluate({arguments.list("RUN"), arguments.game(), margin, arguments.text("--device", "auto"),
                arguments.text("--out"), &interruption(), arguments.list("--against"),
                arguments.text("--problems"), arguments.encoding()},
               console());
  arguments.json() ? print_json(ratings_json(report)) : print_table(report);
  return report.stem.empty() && arguments.has("--out") ? 1 : 0;
}

}  // namespace

Command eval_command() {
  return {
      "eval",
      "Rate checkpoints on a fixed ladder, and plot Elo against training time",
      {"runs/first", "runs/wide runs/narrow --out plots"},
      {{{"RUN", "PATH", "Runs, folders of runs, model files or shipped, all of one game",
         Option::kRepeated},
        {"--margin", "ELO", "Play until each 95% interval is within this (default: 45)"},
        {"--out", "DIR", "Where the CSV and SVG go (default: the first run's ratings folder)"},
        {"--against", "PLAYER", "Rate this opponent too, and have every checkpoint meet it",
         Option::kRepeated},
        {"--problems", "FILE", "Also plot the error rate on these positions, as solve counts it"},
        kEncodingOption,
        kDeviceOption,
        kThreadsOption,
        kJsonOption},
       game_options()},
      run_eval};
}

}  // namespace kingmaker

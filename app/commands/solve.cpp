#include <algorithm>

#include "app/command.hpp"
#include "app/console.hpp"
#include "arena/reports.hpp"
#include "arena/solving.hpp"
#include "io/text.hpp"

namespace kingmaker {
namespace {

void print_errors(const SolveReport& report) {
  for (const Miss& miss : report.misses) {
    fmt::print("line {}: {}: {} {}, not {}\n", miss.line, miss.saved_fen,
               miss.proven ? "proved" : "answered", miss.answer, join(miss.right, " or "));
  }
  size_t width = 3;
  for (const ErrorCount& set : report.sets) width = std::max(width, excerpt(set.name).size());
  fmt::print("{}{:<{}} {:>9} {:>7}  error rate of {}\n", report.misses.empty() ? "" : "\n", "set",
             width, "positions", "errors", report.total.name);
  const auto row = [&](const std::string& name, const ErrorCount& count) {
    fmt::print("{:<{}} {:>9} {:>7}  {}\n", name, width, count.positions, count.errors,
               share_text(count.rate()));
  };
  for (const ErrorCount& set : report.sets) row(excerpt(set.name), set);
  if (report.sets.size() != 1) row("all", report.total);
  if (report.proven.positions > 0) {
    fmt::print("{} of the results are proven, and {} of those differ from the file's.\n",
               report.proven.positions, report.proven.errors);
  }
  if (interruption()) fmt::print("Interrupted before the end of the file.\n");
}

int run_solve(const Arguments& arguments) {
  const SolveReport report =
      solve({arguments.text("FILE"), arguments.text("--player", "shipped"), arguments.game(),
             arguments.encoding(), arguments.seed(), &interruption()},
            console());
  arguments.json() ? print_json(solving_json(report, interruption())) : print_errors(report);
  return 0;
}

}  // namespace

Command solve_command() {
  return {
      "solve",
      "Count a player's errors on positions with known answers",
      {"problems.tsv --player runs/first,sims=600", "book.pdn --player shipped,time=1s"},
      {{{"FILE", "PATH",
         "A PDN book, or a table with the columns fen or moves, best, and optionally set and value",
         Option::kRequired},
        {"--player", "TEXT", player_help() + " (default: shipped,time=10ms)"},
        kEncodingOption,
        kThreadsOption,
        kSeedOption,
        kJsonOption},
       game_options()},
      run_solve};
}

}  // namespace kingmaker

// `match` and `tournament`.
#include "app/command.hpp"
#include "app/console.hpp"
#include "app/contest.hpp"
#include "arena/reports.hpp"

namespace kingmaker {
namespace {

std::string tally_text(const MatchResult& result) {
  return fmt::format("+{} ={} -{}", result.entrants[0].wins, result.draws, result.losses());
}

void print_report(const MatchReport& report) {
  const auto& [entrants, planned, result, sprt, seat_names] = report;
  fmt::print("{} games ({} distinct{}){}\n", result.games, result.distinct_games,
             result.capped > 0 ? fmt::format(", {} ended by the cap", result.capped) : "",
             interruption() ? ", then interrupted" : "");
  for (size_t index = 0; index < entrants.size(); ++index) {
    const EntrantTally& tally = result.entrants[index];
    fmt::print("  {}: won {}; {:.2f} ms and {} nodes a move{}\n", entrants[index].name,
               share_text(proportion(tally.wins, result.games)), 1000 * tally.seconds_per_move(),
               count_text(tally.nodes_per_move()),
               tally.forfeits > 0 ? fmt::format("; forfeited {}", tally.forfeits) : "");
  }
  fmt::print("  By seat: ");
  for (int seat = 0; const std::string& name : seat_names)
    fmt::print("{} won {}, ", name, result.seat_wins[seat++]);
  fmt::print("{} drawn; {:.1f} plies a game\n", result.draws, result.mean_plies());
  fmt::print("{}: {}, score {}, Elo {}\n", entrants[0].name, tally_text(result),
             share_text(result.score()), elo_text(result.elo()));
  if (sprt) fmt::print("{}\n", sprt_text(*sprt));
}

int run_match_command(const Arguments& arguments) {
  ContestRequest request = contest_request(arguments);
  if (arguments.has("--sprt")) request.sprt = Sprt::parse(arguments.text("--sprt"));
  ProgressLine progress;
  const MatchReport report = run_match(request, console(), [&](const MatchReport& so_far) {
    if (!progress.due()) return;
    progress.show(fmt::format("{}/{} games  {}  Elo {}{}", so_far.result.games,
                              so_far.planned_games, tally_text(so_far.result),
                              elo_text(so_far.result.elo()),
                              so_far.sprt ? fmt::format("  LLR {:.2f}", so_far.sprt->ratio) : ""));
  });
  console().progress("");
  arguments.json() ? print_json(match_json(report, interruption())) : print_report(report);
  return 0;
}

void print_cross_table(const std::vector<Standing>& standings, int seats) {
  size_t width = 6;
  std::string columns;
  for (size_t index = 0; index < standings.size(); ++index) {
    width = std::max(width, standings[index].name.size());
    columns += fmt::format("{:>6}", index + 1);
  }
  fmt::print("    {:<{}}  {:<23}{:>6}  {:<25}{}\n", "player", width, "Elo over the mean", "games",
             "share of wins", columns);
  int place = 0;
  for (const Standing& row : standings) {
    std::string scores;
    for (const Standing& column : standings) {
      scores += row.scores.contains(column.name)
                    ? fmt::format("{:>5.0f}%", 100 * row.scores.at(column.name))
                    : "     -";
    }
    fmt::print("{:>2}  {:<{}}  {:<23}{:>6}  {:<25}{}\n", ++place, row.name, width,
               elo_text(row.elo), row.games, share_text(proportion(row.wins, row.seats)), scores);
  }
  if (seats > 2)
    fmt::print("A row's player has one seat and a column's has the other {}.\n", seats - 1);
}

int run_tournament_command(const Arguments& arguments) {
  const auto [seats, standings] = run_tournament(contest_request(arguments), console());
  if (!arguments.json()) {
    print_cross_table(standings, seats);
    return 0;
  }
  Json json{{"ratings", Json::array()}, {"interrupted", interruption().load()}};
  for (const Standing& standing : standings) {
    Json row{{"name", standing.name}, {"games", standing.games}, {"scores", standing.scores}};
    put_estimate(row, "elo", standing.elo);
    put_estimate(row, "share", proportion(standing.wins, standing.seats));
    json["ratings"].push_back(row);
  }
  print_json(json);
  return 0;
}

}  // namespace

Command match_command() {
  return {"match",
          "Play a match and report the first player's Elo with its 95% interval",
          {"runs/first,search=mcts,sims=800 baseline,depth=6 --games 300",
           "runs/new,time=5ms runs/old,time=5ms --sprt 0,10",
           "baseline,depth=2 greedy --game NAME --players 3"},
          {{{"PLAYER", "TEXT", "One for each seat: " + player_help() + " (default limit: 10ms)",
             Option::kRepeated},
            {"--sprt", "ELO0,ELO1",
             "Stop once one of the two differences is accepted, at 5% error each way"}},
           contest_options(),
           table_options(),
           game_options()},
          run_match_command};
}

Command tournament_command() {
  return {"tournament",
          "Play a round robin and rate everyone jointly",
          {"runs/first,sims=200 baseline,depth=4 baseline,depth=6 rollout,sims=800"},
          {{{"PLAYER", "TEXT", player_help() + " (default limit: 10ms)", Option::kRepeated}},
           contest_options(),
           table_options(),
           game_options()},
          run_tournament_command};
}

}  // namespace kingmaker

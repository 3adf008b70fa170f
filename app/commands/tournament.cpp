#include "app/commands/commands.hpp"
#include "app/console.hpp"
#include "app/contest.hpp"
#include "arena/reports.hpp"

namespace kingmaker {
namespace {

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

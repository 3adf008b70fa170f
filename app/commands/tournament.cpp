#include <algorithm>

#include "app/commands/commands.hpp"
#include "app/console.hpp"
#include "app/contest.hpp"
#include "app/json_output.hpp"
#include "app/players.hpp"
#include "arena/rating/fit.hpp"

namespace kingmaker {
namespace {

struct Standing {
  std::string name;
  Estimate elo{0, -kEloLimit, kEloLimit};
  int games = 0;
  int wins = 0;                            ///< In the games where it had one seat...
  int seats = 0;                           ///< ...and the number of those.
  std::map<std::string, double> scores{};  ///< Against each opponent.
};

std::vector<Standing> standings_of(const std::vector<Entrant>& entrants,
                                   const std::map<Pairing, MatchResult>& matches, int seats) {
  Results results;
  std::map<std::string, Standing> by_name;
  for (const auto& [pairing, match] : matches) {
    results[pairing].add(match.sets);
    for (int side = 0; side < (seats == 2 ? 2 : 1); ++side) {
      Standing& standing = by_name[side == 0 ? pairing.first : pairing.second];
      standing.wins += match.entrants[side].wins;
      standing.seats += match.games;
      standing.scores[side == 0 ? pairing.second : pairing.first] =
          side == 0 ? match.score().mean : 1 - match.score().mean;
    }
    by_name[pairing.first].games += match.games;
    by_name[pairing.second].games += match.games;
  }
  const RatingFit fit(results, seats, entrants[0].name, 0);
  std::vector<Standing> standings;
  for (const Entrant& entrant : entrants) {
    Standing& standing = standings.emplace_back(by_name[entrant.name]);
    standing.name = entrant.name;
    if (standing.games > 0) standing.elo = fit.elo_over_mean(entrant.name);
  }
  std::ranges::stable_sort(standings, {},
                           [](const Standing& standing) { return -standing.elo.mean; });
  return standings;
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

int run_tournament(const Arguments& arguments) {
  const std::vector<PlayerSpec> specs = parse_players(arguments.list("PLAYER"));
  if (specs.size() < 2) throw UsageError("a tournament needs at least two players");
  const SharedRules rules = choose_rules(arguments, specs);
  const int seats = rules->info().seats();
  std::vector<Entrant> entrants;
  for (const PlayerSpec& spec : specs) {
    if (std::ranges::count(specs, spec.text, &PlayerSpec::text) > 1)
      throw UsageError("'{}' is entered twice", spec.text);
    entrants.push_back(
        make_entrant(spec, rules, fallback_limits(table_rules(arguments, *rules), 0.01)));
  }
  const std::vector<Opening> openings = choose_openings(arguments, rules, 100);
  const size_t total =
      openings.size() * seats * entrants.size() * (entrants.size() - 1) / (seats == 2 ? 2 : 1);

  std::map<Pairing, MatchResult> matches;
  {
    ProgressLine progress;
    size_t played = 0;
    const MatchOptions options = match_options(arguments, *rules, [&](const MatchResult&) {
      progress.show(fmt::format("{}/{} games", ++played, total));
    });
    for (size_t one = 0; one < entrants.size(); ++one) {
      for (size_t other = seats == 2 ? one + 1 : 0; other < entrants.size() && !interruption();
           ++other) {
        if (one == other) continue;
        MatchResult match = play_match(
            rules, one_against_all(*rules, entrants[one], entrants[other]), openings, options);
        if (!match.sets.empty())
          matches[{entrants[one].name, entrants[other].name}] = std::move(match);
      }
    }
  }
  const std::vector<Standing> standings = standings_of(entrants, matches, seats);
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
          {"runs/checkers,sims=200 baseline,depth=4 baseline,depth=6 rollout,sims=800"},
          {{{"PLAYER", "TEXT", player_help() + " (default limit: 10ms)", Option::kRepeated}},
           contest_options(),
           table_options(),
           game_options()},
          run_tournament};
}

}  // namespace kingmaker

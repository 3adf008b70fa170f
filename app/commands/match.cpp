#include <cmath>

#include "app/commands/commands.hpp"
#include "app/console.hpp"
#include "app/contest.hpp"
#include "app/json_output.hpp"
#include "app/players.hpp"
#include "engine/random.hpp"
#include "engine/text.hpp"

namespace kingmaker {
namespace {

/// A sequential test of one Elo difference against another.
struct Sprt {
  double elo0;
  double elo1;
  std::string verdict = "undecided";
  double ratio = 0;

  static Sprt parse(const std::string& text) {
    const std::vector<std::string_view> parts = split(text, ',');
    const auto low = to_real(parts.front());
    const auto high = to_real(parts.back());
    if (parts.size() != 2 || !low || !high || *low >= *high || *low < -1000 || *high > 1000) {
      throw UsageError("--sprt takes two rising Elo differences, such as 0,10, not '{}'",
                       excerpt(text));
    }
    return {*low, *high};
  }

  /// The first crossing decides, whatever the games that were still in progress add.
  bool decided_by(const MatchResult& result) {
    constexpr size_t kLeastPairs = 10;  // the ratio estimates the variance from the pairs
    if (verdict != "undecided") return true;
    ratio = log_likelihood_ratio(count_pairs(result.sets), elo0, elo1);
    if (result.sets.size() >= kLeastPairs && std::abs(ratio) >= kSprtBound)
      verdict = ratio > 0 ? "H1" : "H0";
    return verdict != "undecided";
  }
};

int losses_of(const MatchResult& result) {
  return result.games - result.entrants[0].wins - result.draws;
}

std::string tally_text(const MatchResult& result) {
  return fmt::format("+{} ={} -{}", result.entrants[0].wins, result.draws, losses_of(result));
}

double per_move(double total, const EntrantTally& tally) {
  return total / static_cast<double>(std::max<int64_t>(tally.moves, 1));
}

Json json_of(const MatchResult& result, const std::vector<Entrant>& entrants,
             const std::optional<Sprt>& sprt) {
  Json json{{"games", result.games},
            {"wins", result.entrants[0].wins},
            {"draws", result.draws},
            {"losses", losses_of(result)}};
  put_estimate(json, "score", result.score());
  put_estimate(json, "elo", result.elo());
  json["distinct_games"] = result.distinct_games;
  json["capped_games"] = result.capped;
  json["interrupted"] = interruption().load();
  if (result.seats() == 2) json["pairs"] = count_pairs(result.sets);
  if (sprt)
    json["sprt"] = {{"elo0", sprt->elo0},
                    {"elo1", sprt->elo1},
                    {"llr", sprt->ratio},
                    {"verdict", sprt->verdict}};
  int forfeits = 0;
  for (size_t index = 0; index < entrants.size(); ++index) {
    const EntrantTally& tally = result.entrants[index];
    Json player{{"name", entrants[index].name},
                {"wins", tally.wins},
                {"forfeits", tally.forfeits},
                {"tablebase", entrants[index].table_pieces},
                {"seconds_per_move", per_move(tally.seconds, tally)},
                {"nodes_per_move", per_move(static_cast<double>(tally.nodes), tally)}};
    put_estimate(player, "share", proportion(tally.wins, result.games));
    json["players"].push_back(player);
    forfeits += tally.forfeits;
  }
  json["forfeits"] = forfeits;
  return json;
}

void print_report(const MatchResult& result, const std::vector<Entrant>& entrants,
                  const std::optional<Sprt>& sprt) {
  fmt::print("{} games ({} distinct{}){}\n", result.games, result.distinct_games,
             result.capped > 0 ? fmt::format(", {} ended by the cap", result.capped) : "",
             interruption() ? ", then interrupted" : "");
  for (size_t index = 0; index < entrants.size(); ++index) {
    const EntrantTally& tally = result.entrants[index];
    fmt::print("  {}: won {}; {:.2f} ms and {} nodes a move{}\n", entrants[index].name,
               share_text(proportion(tally.wins, result.games)),
               1000 * per_move(tally.seconds, tally),
               count_text(per_move(static_cast<double>(tally.nodes), tally)),
               tally.forfeits > 0 ? fmt::format("; forfeited {}", tally.forfeits) : "");
  }
  fmt::print("{}: {}, score {}, Elo {}\n", entrants[0].name, tally_text(result),
             share_text(result.score()), elo_text(result.elo()));
  if (!sprt) return;
  const std::string finding = sprt->verdict == "undecided"
                                  ? "undecided"
                                  : fmt::format("{} accepted, {:+} Elo fits better", sprt->verdict,
                                                sprt->verdict == "H1" ? sprt->elo1 : sprt->elo0);
  fmt::print("SPRT: log-likelihood ratio {:.2f} of ±{:.2f}: {}\n", sprt->ratio, kSprtBound,
             finding);
}

int run_match(const Arguments& arguments) {
  std::vector<PlayerSpec> specs = parse_players(arguments.list("PLAYER"));
  const SharedRules rules = choose_rules(arguments, specs);
  const int seats = rules->info().seats();
  if (specs.size() == 2) specs.resize(seats, specs[1]);
  if (std::ssize(specs) != seats) {
    throw UsageError("{} has {} seats: give a player for each{}", rules->info().label(), seats,
                     seats > 2 ? ", or two, of which the second fills the rest" : "");
  }
  std::optional<Sprt> sprt;
  if (arguments.has("--sprt")) sprt = Sprt::parse(arguments.text("--sprt"));
  if (sprt && seats > 2)
    throw UsageError("--sprt needs two seats, so it does not apply to {}", rules->info().label());
  const Limits fallback = fallback_limits(table_rules(arguments, *rules), 0.01);
  std::vector<Entrant> entrants;
  entrants.reserve(seats);
  for (const PlayerSpec& spec : specs) entrants.push_back(make_entrant(spec, rules, fallback));
  std::vector<Opening> openings = choose_openings(arguments, rules, sprt ? 10'000 : 100);
  if (sprt) Random().shuffle(openings);  // the test may stop early

  std::optional<ProgressLine> progress(std::in_place);
  MatchOptions options = match_options(arguments, *rules, [&](const MatchResult& so_far) {
    if (!progress->due()) return;
    progress->show(fmt::format("{}/{} games  {}  Elo {}{}", so_far.games, openings.size() * seats,
                               tally_text(so_far), elo_text(so_far.elo()),
                               sprt ? fmt::format("  LLR {:.2f}", sprt->ratio) : ""));
  });
  if (sprt) options.enough = [&](const MatchResult& so_far) { return sprt->decided_by(so_far); };
  const MatchResult result = play_match(rules, entrants, openings, options);
  progress.reset();
  if (arguments.json()) {
    print_json(json_of(result, entrants, sprt));
  } else {
    print_report(result, entrants, sprt);
  }
  return 0;
}

}  // namespace

Command match_command() {
  return {"match",
          "Play a match and report the first player's Elo with its 95% interval",
          {"runs/checkers,search=mcts,sims=800 baseline,depth=6 --games 300",
           "runs/new,time=5ms runs/old,time=5ms --sprt 0,10",
           "baseline,depth=2 greedy --game chinese-checkers --players 3"},
          {{{"PLAYER", "TEXT", "One for each seat: " + player_help() + " (default limit: 10ms)",
             Option::kRepeated},
            {"--sprt", "ELO0,ELO1",
             "Stop once one of the two differences is accepted, at 5% error each way"}},
           contest_options(),
           table_options(),
           game_options()},
          run_match};
}

}  // namespace kingmaker

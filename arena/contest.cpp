#include "arena/contest.hpp"

#include <algorithm>
#include <random>

#include "arena/openings.hpp"
#include "arena/rating/fit.hpp"
#include "engine/random.hpp"
#include "records/pdn/game_file.hpp"

namespace kingmaker {
namespace {

constexpr int kUsualGames = 100;

std::vector<Entrant> entrants_of(const std::vector<PlayerSpec>& specs, const SharedRules& rules,
                                 const ContestRequest& request, const Notices& notices) {
  constexpr double kUsualSeconds = 0.01;
  request.table.require_fit(*rules);
  std::vector<Entrant> entrants;
  entrants.reserve(specs.size());
  for (const PlayerSpec& spec : specs)
    entrants.push_back(
        make_entrant(spec, rules, fallback_limits(request.table, kUsualSeconds), notices));
  return entrants;
}

/// The openings of each of so many matches. They have different ones as far as there are enough,
/// since the luck of one that they shared would not cancel, and would show in no interval.
std::vector<std::vector<Opening>> choose_openings(const ContestRequest& request,
                                                  const SharedRules& rules, int usual_games,
                                                  size_t matches, const Notices& notices) {
  constexpr size_t kEnoughToShare = 1000;
  const int seats = rules->info().seats();
  const int wanted = (request.games.value_or(usual_games) + seats - 1) / seats;
  const bool sharp = means_openings(request.openings, "sharp");
  const bool from_file = !request.openings.empty() && !sharp;
  const int generated = std::max({wanted, request.random_openings ? kRandomOpenings : 0,
                                  static_cast<int>(std::min(wanted * matches, kEnoughToShare))});
  if (wanted > 1000 && !from_file) notices.note(fmt::format("Generating {} openings.", wanted));
  std::vector<Opening> openings = from_file
                                      ? listed_openings(rules, request.openings, request.encoding)
                                  : sharp ? sharp_openings(*rules, generated, request.stop)
                                          : generate_openings(*rules, generated);
  if (request.random_openings)
    Random(request.seed.value_or(std::random_device()())).shuffle(openings);
  if (from_file && !request.games) return {matches, openings};
  for (size_t again = 0; rules->info().has_chance && std::ssize(openings) < wanted; ++again) {
    openings.push_back(openings.at(again));
    ++openings.back().dice;
  }
  if (std::ssize(openings) < wanted) {
    notices.warn(fmt::format("{} different openings allow only {} games, since none is replayed",
                             openings.size(), openings.size() * seats));
    return {matches, openings};
  }
  // Files of openings are sorted, so their beginning is no fair sample. Each match takes one from
  // every stretch of the list, and the places within a stretch are dealt out like cards.
  std::vector<std::vector<Opening>> dealt(matches);
  Random random;
  for (size_t index = 0; index < static_cast<size_t>(wanted); ++index) {
    const size_t first = index * openings.size() / wanted;
    const size_t length = (index + 1) * openings.size() / wanted - first;
    std::vector<size_t> places(matches);
    for (size_t match = 0; match < matches; ++match)
      places[match] = matches < length ? match * length / matches : match % length;
    random.shuffle(places);
    for (size_t match = 0; match < matches; ++match)
      dealt[match].push_back(openings[first + places[match]]);
  }
  return dealt;
}

MatchOptions match_options(const ContestRequest& request, const Notices& notices,
                           std::function<void(const MatchResult&)> on_game) {
  if (same_file(request.pdn, request.openings))
    throw UsageError("--pdn would add whole games to the file of openings");
  std::optional<GameFile> file;
  if (!request.pdn.empty()) file.emplace(request.pdn, request.encoding);
  return {.table = request.table,
          .seed = request.seed.value_or(1),
          .record_scores = request.record_scores,
          .stop = request.stop,
          .on_game =
              [file, report = std::move(on_game)](const MatchResult& result,
                                                  const GameRecord& game) mutable {
                if (file) file->add(game);
                report(result);
              },
          .on_forfeit = notices.warn};
}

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

}  // namespace

bool means_openings(const Path& name, std::string_view word) {
  return name == word && !std::filesystem::is_regular_file(name);
}

std::vector<Opening> listed_openings(const SharedRules& rules, const Path& name,
                                     const std::string& encoding) {
  return means_openings(name, "ballots") ? ballots(rules) : read_openings(rules, name, encoding);
}

Limits fallback_limits(const TableRules& table, double seconds) {
  return {.seconds = table.game_seconds > 0 ? 0 : seconds};
}

MatchReport run_match(const ContestRequest& request, const Notices& notices,
                      const std::function<void(const MatchReport&)>& on_game) {
  constexpr int kMostTestGames = 10'000;
  std::vector<PlayerSpec> specs = parse_players(request.players, notices, request.guests);
  const SharedRules rules = choose_rules(request.game, specs);
  const int seats = rules->info().seats();
  if (specs.size() == 2) specs.resize(seats, specs[1]);
  if (std::ssize(specs) != seats) {
    throw UsageError("{} has {} seats: give a player for each{}", rules->info().label(), seats,
                     seats > 2 ? ", or two, of which the second fills the rest" : "");
  }
  if (request.sprt && seats > 2)
    throw UsageError("--sprt needs two seats, so it does not apply to {}", rules->info().label());
  MatchReport report{.entrants = entrants_of(specs, rules, request, notices),
                     .sprt = request.sprt,
                     .seat_names = rules->info().seat_names};
  std::vector<Opening> openings =
      choose_openings(request, rules, request.sprt ? kMostTestGames : kUsualGames, 1, notices)[0];
  if (request.sprt) Random().shuffle(openings);  // the test may stop early
  report.planned_games = openings.size() * seats;
  MatchOptions options = match_options(request, notices, [&](const MatchResult& so_far) {
    if (!on_game) return;
    report.result = so_far;
    on_game(report);
  });
  if (request.sprt)
    options.enough = [&](const MatchResult& so_far) { return report.sprt->decided_by(so_far); };
  report.result = play_match(rules, report.entrants, openings, options);
  return report;
}

TournamentReport run_tournament(const ContestRequest& request, const Notices& notices) {
  const std::vector<PlayerSpec> specs = parse_players(request.players, notices, request.guests);
  if (specs.size() < 2) throw UsageError("a tournament needs at least two players");
  for (const PlayerSpec& spec : specs) {
    if (std::ranges::count(specs, spec.name, &PlayerSpec::name) > 1)
      throw UsageError("'{}' is entered twice", spec.name);
  }
  const SharedRules rules = choose_rules(request.game, specs);
  const int seats = rules->info().seats();
  const std::vector<Entrant> entrants = entrants_of(specs, rules, request, notices);
  const size_t pairings = entrants.size() * (entrants.size() - 1) / (seats == 2 ? 2 : 1);
  const auto openings = choose_openings(request, rules, kUsualGames, pairings, notices);
  const size_t total = openings[0].size() * seats * pairings;
  size_t played = 0;
  MatchOptions options = match_options(request, notices, [&](const MatchResult&) {
    notices.progress(fmt::format("{}/{} games", ++played, total));
  });
  std::map<Pairing, MatchResult> matches;
  for (size_t one = 0, number = 0; one < entrants.size(); ++one) {
    for (size_t other = seats == 2 ? one + 1 : 0; other < entrants.size(); ++other) {
      if (one == other) continue;
      MatchResult match = play_match(rules, one_against_all(*rules, entrants[one], entrants[other]),
                                     openings[number++], options);
      options.seed = substream(options.seed, number);  // no two pairings share their luck
      if (!match.sets.empty())
        matches[{entrants[one].name, entrants[other].name}] = std::move(match);
    }
  }
  notices.progress("");
  return {seats, standings_of(entrants, matches, seats)};
}

}  // namespace kingmaker

#include "app/contest.hpp"

#include <random>

#include "app/console.hpp"
#include "arena/pdn/game_file.hpp"
#include "engine/random.hpp"
#include "engine/text.hpp"

namespace kingmaker {

std::vector<Option> table_options() {
  return {
      {"--move-clock", "TIME",
       "Time allowed for each move; 'standard' is 5m, and 1m for a forced jump"},
      {"--forced-clock", "TIME",
       "The move clock when the only move is a jump (default: a fifth of it)"},
      {"--timeout", "game|turn",
       "What a person loses when the move clock runs out (default: game)"},
      {"--clock", "TIME[+INCREMENT]", "A clock for the whole game, as in 5m+2s"},
      {"--referee", "", "After 20 plies of kings moving with no capture, the stronger side wins"},
      {"--draw-offers", "", "Engines offer a draw when neither side has chances"}};
}

TableRules table_rules(const Arguments& arguments, const Rules& rules) {
  TableRules table{.referee = arguments.has("--referee"),
                   .draw_offers = arguments.has("--draw-offers"),
                   .adjudicate = arguments.has("--adjudicate")};
  table.move_seconds =
      arguments.text("--move-clock") == "standard" ? 300 : arguments.duration("--move-clock", 0);
  table.forced_seconds = arguments.duration("--forced-clock", table.move_seconds / 5);
  const std::string timeout = arguments.text("--timeout", "game");
  if (timeout != "game" && timeout != "turn")
    throw UsageError("--timeout must be game or turn, not '{}'", excerpt(timeout));
  table.timeout_loses_turn = timeout == "turn";
  if (table.move_seconds == 0 && (arguments.has("--timeout") || arguments.has("--forced-clock"))) {
    throw UsageError("--timeout and --forced-clock need --move-clock");
  }
  if (arguments.has("--clock")) {
    const std::string clock = arguments.text("--clock");
    const size_t plus = clock.find('+');
    table.game_seconds = parse_duration(clock.substr(0, plus));
    table.increment = plus == std::string::npos ? 0 : parse_duration(clock.substr(plus + 1));
    if (table.game_seconds == 0) throw UsageError("--clock needs some time to start with");
  }
  table.require_fit(rules);
  return table;
}

std::vector<Option> contest_options() {
  return {{"--games", "N",
           "Games for each match, rounded up so that every opening is played from every seat"},
          {"--openings", "FILE",
           "Move lists, positions or PDN (default: generated, the same every time)"},
          {"--random-opening", "", "Pick the openings at random, by --seed if it is given"},
          {"--adjudicate", "", "Call a game a draw once both engines have long scored it as level"},
          {"--pdn", "FILE", "Add the games to this file"},
          encoding_option(),
          {"--scores", "", "With --pdn, note each move's score and depth"},
          threads_option(),
          seed_option(),
          json_option()};
}

Limits fallback_limits(const TableRules& table, double seconds) {
  return {.seconds = table.game_seconds > 0 ? 0 : seconds};
}

std::vector<Opening> choose_openings(const Arguments& arguments, const SharedRules& rules,
                                     int default_games) {
  const int seats = rules->info().seats();
  const auto games = static_cast<int>(arguments.integer("--games", default_games, 1, 1'000'000));
  const int wanted = (games + seats - 1) / seats;
  const bool at_random = arguments.has("--random-opening");
  if (wanted > 1000 && !arguments.has("--openings"))
    print_note(fmt::format("Generating {} openings.", wanted));
  std::vector<Opening> openings =
      arguments.has("--openings")
          ? read_openings(rules, arguments.text("--openings"), arguments.encoding())
          : generate_openings(*rules, at_random ? std::max(wanted, kRandomOpenings) : wanted);
  if (at_random) Random(arguments.seed(std::random_device()())).shuffle(openings);
  if (arguments.has("--openings") && !arguments.has("--games")) return openings;
  if (std::ssize(openings) < wanted) {
    print_warning(fmt::format("{} different openings allow only {} games, since none is replayed",
                              openings.size(), openings.size() * seats));
    return openings;
  }
  // Files of openings are sorted, so their beginning is no fair sample.
  std::vector<Opening> spread;
  spread.reserve(wanted);
  for (size_t index = 0; index < static_cast<size_t>(wanted); ++index)
    spread.push_back(openings[index * openings.size() / wanted]);
  return spread;
}

MatchOptions match_options(const Arguments& arguments, const Rules& rules,
                           std::function<void(const MatchResult&)> on_game) {
  const Path pdn = arguments.text("--pdn");
  if (same_file(pdn, arguments.text("--openings"))) {
    throw UsageError("--pdn would add whole games to the file of openings");
  }
  std::optional<GameFile> file;
  if (!pdn.empty()) file.emplace(pdn, arguments.encoding());
  return {.table = table_rules(arguments, rules),
          .seed = arguments.seed(),
          .record_scores = arguments.has("--scores"),
          .stop = &interruption(),
          .on_game =
              [file, report = std::move(on_game)](const MatchResult& result,
                                                  const GameRecord& game) mutable {
                if (file) file->add(game);
                report(result);
              },
          .on_forfeit = print_warning};
}

}  // namespace kingmaker

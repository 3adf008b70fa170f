#include "app/contest.hpp"

#include "app/console.hpp"
#include "io/text.hpp"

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

TableRules table_rules(const Arguments& arguments) {
  TableRules table{.referee = arguments.has("--referee"),
                   .draw_offers = arguments.has("--draw-offers"),
                   .adjudicate = arguments.has("--adjudicate"),
                   .resign = arguments.has("--resign")};
  table.move_seconds =
      arguments.text("--move-clock") == "standard" ? 300 : arguments.duration("--move-clock", 0);
  table.forced_seconds =
      arguments.duration("--forced-clock", table.move_seconds * TableRules::kUsualForcedShare);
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
  return table;
}

std::vector<Option> contest_options() {
  return {{"--games", "N",
           "Games for each match, rounded up so that every opening is played from every seat"},
          {"--openings", "FILE|sharp|ballots",
           "Move lists, positions or PDN; generated unbalanced ones; or the book's ballots "
           "(default: generated level ones)"},
          {"--random-opening", "", "Pick the openings at random, by --seed if it is given"},
          {"--adjudicate", "", "Call a game a draw once both engines have long scored it as level"},
          {"--resign", "", "End a game once both engines agree that one of them has won"},
          {"--pdn", "FILE", "Add the games to this file"},
          kEncodingOption,
          {"--scores", "", "With --pdn, note each move's score and depth"},
          kThreadsOption,
          kSeedOption,
          kJsonOption};
}

ContestRequest contest_request(const Arguments& arguments) {
  ContestRequest request{.players = arguments.list("PLAYER"),
                         .game = arguments.game(),
                         .table = table_rules(arguments),
                         .openings = arguments.text("--openings"),
                         .random_openings = arguments.has("--random-opening"),
                         .pdn = arguments.text("--pdn"),
                         .record_scores = arguments.has("--scores"),
                         .encoding = arguments.encoding(),
                         .stop = &interruption()};
  if (arguments.has("--games")) request.games = arguments.integer("--games", 0, 1, 1'000'000);
  if (arguments.has("--seed")) request.seed = arguments.seed();
  return request;
}

std::string sprt_text(const Sprt& sprt) {
  const std::string finding = sprt.verdict == "undecided"
                                  ? "undecided"
                                  : fmt::format("{} accepted, {:+} Elo fits better", sprt.verdict,
                                                sprt.verdict == "H1" ? sprt.elo1 : sprt.elo0);
  return fmt::format("SPRT: log-likelihood ratio {:.2f} of ±{:.2f}: {}", sprt.ratio, kSprtBound,
                     finding);
}

}  // namespace kingmaker

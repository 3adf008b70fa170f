// The commands that need only a game's rules.
#include "app/command.hpp"
#include "app/console.hpp"
#include "arena/game_check.hpp"
#include "engine/typed_moves.hpp"
#include "io/text.hpp"
#include "players/spec.hpp"

namespace kingmaker {
namespace {

int run_moves(const Arguments& arguments) {
  const auto board = choose_rules(arguments.game())->board(arguments.text("--fen"));
  play_typed_moves(join(arguments.list("MOVE"), " "), *board);
  const bool over = board->outcome().finished();
  const std::vector<std::string> moves = over ? std::vector<std::string>() : board->move_texts();
  const std::string result = result_text(board->outcome(), board->info());
  if (arguments.json()) {
    print_json({{"fen", board->fen()},
                {"saved_fen", board->saved_fen()},
                {"moves", moves},
                {"result", result}});
  } else {
    fmt::print("{}{}\n{}\n", board->diagram(0), board->saved_fen(),
               over ? "The game is over: " + result
                    : fmt::format("{} to {}: {}", board->info().seat_names[board->mover()],
                                  board->by_chance() ? "roll" : "move", join(moves, " ")));
  }
  return 0;
}

int run_perft(const Arguments& arguments) {
  const auto depth = static_cast<int>(arguments.integer("DEPTH", 0, 0, 64));
  const auto board = choose_rules(arguments.game())->board(arguments.text("--fen"));
  const Stopwatch clock;
  const uint64_t leaves = board->perft(depth);
  const double seconds = clock.seconds();
  if (arguments.json()) {
    print_json({{"leaves", leaves}, {"seconds", seconds}});
  } else {
    fmt::print("{} leaves at depth {} in {:.3f} s\n", leaves, depth, seconds);
  }
  return 0;
}

int run_check_game(const Arguments& arguments) {
  const SharedRules rules = choose_rules(arguments.game());
  const GameCheck check =
      check_game(rules, arguments.integer("--positions", 20'000, 1, 10'000'000), arguments.seed());
  Json json{{"game", rules->info().label()},
            {"games", check.games},
            {"positions", check.positions},
            {"failures", Json::array()}};
  std::string text;
  for (const auto& [name, explanation, fen, moves] : check.failures) {
    json["failures"].push_back({{"check", name},
                                {"message", explanation},
                                {"fen", fen},
                                {"saved_fen", fen},
                                {"moves", moves}});
    text += fmt::format("{}: {}\n{}{}", name, explanation, fen.empty() ? "" : "  in " + fen + "\n",
                        moves.empty() ? "" : "  after " + moves + "\n");
  }
  text += fmt::format("{} failed {} checks in {} positions of {} random games.\n",
                      rules->info().label(), check.failures.size(), check.positions, check.games);
  arguments.json() ? print_json(json) : fmt::print("{}", text);
  return check.failures.empty() ? 0 : 1;
}

}  // namespace

Command moves_command() {
  return {"moves",
          "Apply moves to a position and list the legal ones",
          {"11-15 22-18", "--fen B:W14,15,22,23:B10 --json", "--game NAME"},
          {{{"MOVE", "TEXT", "Moves to play first", Option::kRepeated}, kFenOption, kJsonOption},
           game_options()},
          run_moves};
}

Command perft_command() {
  return {"perft",
          "Count the move sequences of a given length, on one thread",
          {"10", "5 --game NAME"},
          {{{"DEPTH", "N", "Plies", Option::kRequired}, kFenOption, kJsonOption}, game_options()},
          run_perft};
}

Command check_game_command() {
  return {"check-game",
          "Look for faults in a game's rules, notation and features, before training it",
          {"--plugin mine.so", "--game NAME --positions 100000"},
          {{{"--positions", "N", "How many to check (default: 20000)"}, kSeedOption, kJsonOption},
           game_options()},
          run_check_game};
}

}  // namespace kingmaker

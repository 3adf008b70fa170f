#include "app/commands/commands.hpp"
#include "app/console.hpp"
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
                    : fmt::format("{} to move: {}", board->info().seat_names[board->mover()],
                                  join(moves, " ")));
  }
  return 0;
}

}  // namespace

Command moves_command() {
  return {
      "moves",
      "Apply moves to a position and list the legal ones",
      {"11-15 22-18", "--fen B:W14,15,22,23:B10 --json", "--game NAME"},
      {{{"MOVE", "TEXT", "Moves to play first", Option::kRepeated}, fen_option(), json_option()},
       game_options()},
      run_moves};
}

}  // namespace kingmaker

#include "app/commands/commands.hpp"
#include "app/console.hpp"
#include "players/spec.hpp"

namespace kingmaker {
namespace {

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

}  // namespace

Command perft_command() {
  return {
      "perft",
      "Count the move sequences of a given length, on one thread",
      {"10", "5 --game NAME"},
      {{{"DEPTH", "N", "Plies", Option::kRequired}, fen_option(), json_option()}, game_options()},
      run_perft};
}

}  // namespace kingmaker

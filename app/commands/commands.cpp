#include "app/commands/commands.hpp"

namespace kingmaker {

std::vector<Command> all_commands() {
  return {train_command(), eval_command(),     match_command(),   tournament_command(),
          play_command(),  serve_command(),    analyze_command(), moves_command(),
          perft_command(), pdn_command(),      hub_command(),     tablebase_command(),
          bench_command(), selfplay_command(), export_command(),  completion_command()};
}

}  // namespace kingmaker

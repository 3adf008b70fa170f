#include "app/commands/commands.hpp"

namespace kingmaker {

std::vector<Command> all_commands() {
  std::vector<Command> commands{
      train_command(),      eval_command(),    match_command(),      tournament_command(),
      experiment_command(), tune_command(),    solve_command(),      play_command(),
      serve_command(),      analyze_command(), moves_command(),      perft_command(),
      pdn_command(),        hub_command(),     tablebase_command(),  bench_command(),
      selfplay_command(),   export_command(),  check_game_command(), completion_command()};
  for (Command& command : commands) command.option_groups.push_back({plugin_option()});
  return commands;
}

}  // namespace kingmaker

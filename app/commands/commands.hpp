#pragma once

#include "app/command.hpp"

namespace kingmaker {

/// In the order of --help.
std::vector<Command> all_commands();

Command analyze_command();
Command bench_command();
Command check_game_command();
Command completion_command();
Command eval_command();
Command experiment_command();
Command export_command();
Command hub_command();
Command match_command();
Command moves_command();
Command pdn_command();
Command perft_command();
Command play_command();
Command selfplay_command();
Command serve_command();
Command solve_command();
Command tablebase_command();
Command tournament_command();
Command train_command();
Command tune_command();

}  // namespace kingmaker

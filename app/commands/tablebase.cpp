#include "app/commands/commands.hpp"
#include "app/console.hpp"
#include "app/json_output.hpp"
#include "io/text.hpp"
#include "players/tables.hpp"

namespace kingmaker {
namespace {

void probe(const Arguments& arguments, const Rules& rules, int pieces) {
  const std::optional<TableAnswer> answer = look_up(rules, arguments.text("--fen"));
  if (!answer) throw Error("the position has more than {} pieces (see --pieces)", pieces);
  const auto& [value, plies, move] = *answer;
  if (arguments.json())
    return print_json({{"value", value},
                       {"plies", plies},
                       {"move", move ? Json(*move) : Json()},
                       {"pieces", pieces}});
  fmt::print(
      "A {} for {}{}{}.\n", value,
      rules.info().seat_names[rules.board(arguments.text("--fen"))->mover()],
      move ? ", with " + *move : "",
      plies > 0 ? fmt::format(": {} plies to the next capture or move of a man", plies) : "");
}

int run_tablebase(const Arguments& arguments) {
  const std::string action = arguments.text("ACTION");
  if (action != "build" && action != "probe")
    throw UsageError("the action is build or probe, not '{}'", excerpt(action));
  if ((action == "probe") != arguments.has("--fen"))
    throw UsageError("probe, and only probe, takes --fen");
  const SharedRules plain = choose_rules(arguments.game());
  const auto pieces =
      static_cast<int>(arguments.integer("--pieces", plain->info().automatic_table_pieces, 0, 100));
  const Stopwatch clock;
  const SharedRules rules = rules_with_tables(*plain, pieces, console(), action == "build");
  if (!rules) throw UsageError("endgame tables do not apply to {}", plain->info().name);
  if (action == "probe") {
    probe(arguments, *rules, pieces);
  } else if (arguments.json()) {
    print_json(
        {{"pieces", pieces}, {"folder", cache_folder().string()}, {"seconds", clock.seconds()}});
  } else {
    fmt::print("The {}-piece tables are ready in {} after {:.1f} s.\n", pieces,
               cache_folder().string(), clock.seconds());
  }
  return 0;
}

}  // namespace

Command tablebase_command() {
  return {"tablebase",
          "Build endgame tables, or look a position up in them",
          {"build --pieces 5", "probe --fen W:WK19,K23:B12,K28"},
          {{{"ACTION", "build|probe", "What to do", Option::kRequired},
            {"--pieces", "N",
             "Which tables: up to 5 pieces (default: 4), or one fewer on a 10 x 10 board"},
            fen_option(),
            threads_option(),
            json_option()},
           game_options()},
          run_tablebase};
}

}  // namespace kingmaker

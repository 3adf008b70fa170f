#include "app/command.hpp"
#include "app/console.hpp"
#include "io/text.hpp"
#include "players/tables.hpp"

namespace kingmaker {
namespace {

void probe(const Arguments& arguments, const Rules& rules, const Oracle& oracle) {
  const auto board = rules.board(arguments.text("--fen"));
  const int pieces = oracle.pieces();
  const std::optional<TableAnswer> answer = look_up(oracle, *board);
  if (!answer) throw Error("the position has more than {} pieces; leave out --pieces", pieces);
  const auto& [value, plies, move] = *answer;
  if (arguments.json())
    return print_json({{"value", value},
                       {"plies", plies},
                       {"move", move ? Json(*move) : Json()},
                       {"pieces", pieces}});
  fmt::print("A {} for {}{}{}.\n", value, rules.info().seat_names[board->mover()],
             move ? ", with " + *move : "",
             plies > 0 ? fmt::format(": {} {} to the next capture or move of a man", plies,
                                     plies == 1 ? "ply" : "plies")
                       : "");
}

int run_tablebase(const Arguments& arguments) {
  const std::string action = arguments.text("ACTION");
  if (action != "build" && action != "probe")
    throw UsageError("the action is build or probe, not '{}'", excerpt(action));
  if ((action == "probe") != arguments.has("--fen"))
    throw UsageError("probe, and only probe, takes --fen");
  const SharedRules rules = choose_rules(arguments.game());
  int needed = usual_table_pieces(*rules);
  if (action == "probe" && !arguments.has("--pieces"))
    needed = std::max(needed, pieces_on(*rules->board(arguments.text("--fen"))));
  const auto pieces = static_cast<int>(arguments.integer("--pieces", needed, 0, 100));
  const Stopwatch clock;
  const SharedOracle oracle = TableCache().open(*rules, pieces, console(), action == "build");
  if (action == "probe") {
    probe(arguments, *rules, *oracle);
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
          {"build --pieces 6", "probe --fen W:WK19,K23:B12,K28"},
          {{{"ACTION", "build|probe", "What to do", Option::kRequired},
            {"--pieces", "N",
             "Which tables: up to 6 pieces in the default game, 4 on a 10 x 10 board, else 5 "
             "(default: 4, or 3 on that board, or as many as the position has)"},
            kFenOption,
            kThreadsOption,
            kJsonOption},
           game_options()},
          run_tablebase};
}

}  // namespace kingmaker

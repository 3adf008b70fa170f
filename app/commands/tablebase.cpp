#include "app/commands/commands.hpp"
#include "app/json_output.hpp"
#include "app/players.hpp"
#include "app/tables.hpp"
#include "engine/search/table_player.hpp"
#include "engine/stopwatch.hpp"
#include "engine/text.hpp"

namespace kingmaker {
namespace {

void probe(const Arguments& arguments, const Rules& rules, int pieces) {
  const auto board = rules.board(arguments.text("--fen"));
  const bool over = board->outcome().finished();
  const Verdict known = over ? Verdict{board->outcome()} : board->verdict();
  if (!known.outcome.finished())
    throw Error("the position has more than {} pieces (see --pieces)", pieces);
  const std::string value = known.outcome.drawn()                  ? "draw"
                            : known.outcome.won_by(board->mover()) ? "win"
                                                                   : "loss";
  const std::string move = over ? "" : board->move_text(best_known_move(*board));
  if (arguments.json())
    return print_json({{"value", value},
                       {"plies", known.plies},
                       {"move", over ? Json() : Json(move)},
                       {"pieces", pieces}});
  fmt::print("A {} for {}{}{}.\n", value, rules.info().seat_names[board->mover()],
             over ? "" : ", with " + move,
             known.plies > 0
                 ? fmt::format(": {} plies to the next capture or move of a man", known.plies)
                 : "");
}

int run_tablebase(const Arguments& arguments) {
  const std::string action = arguments.text("ACTION");
  if (action != "build" && action != "probe")
    throw UsageError("the action is build or probe, not '{}'", excerpt(action));
  if ((action == "probe") != arguments.has("--fen"))
    throw UsageError("probe, and only probe, takes --fen");
  const SharedRules plain = choose_rules(arguments);
  const auto pieces =
      static_cast<int>(arguments.integer("--pieces", TableRequest::kAutomaticPieces, 0, 100));
  const Stopwatch clock;
  const SharedRules rules = rules_with_tables(*plain, pieces, action == "build");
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
            {"--pieces", "N", "Which tables: up to 5 pieces (default: 4)"},
            fen_option(),
            threads_option(),
            json_option()},
           game_options()},
          run_tablebase};
}

}  // namespace kingmaker

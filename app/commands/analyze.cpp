#include "app/commands/commands.hpp"
#include "app/console.hpp"
#include "app/json_output.hpp"
#include "arena/analysis.hpp"
#include "io/text.hpp"
#include "records/pdn/writer.hpp"

namespace kingmaker {
namespace {

int analyze_position(const Arguments& arguments, const AnalysisRequest& request) {
  const auto [board, thought] = analyse_position(request, arguments.text("--fen"), console());
  const std::vector<std::string> line = board->line_texts(thought.line);
  if (!arguments.json()) {
    fmt::print("{}Best move for {}: {}\n", board->diagram(board->mover()),
               board->info().seat_names[board->mover()], line[0]);
    if (thought.value) fmt::print("Chances: {}\n", chances_text(*thought.value, board->info()));
    fmt::print("Line: {}\nDepth {}, {} nodes\n", join(line, " "), thought.depth, thought.nodes);
    return 0;
  }
  Json json{{"move", line[0]},        {"win", nullptr},         {"draw", nullptr},
            {"loss", nullptr},        {"nodes", thought.nodes}, {"line", line},
            {"depth", thought.depth}, {"score", thought.score}};
  if (const auto& value = thought.value) {
    json["win"] = value->win[board->mover()];
    json["draw"] = value->draw;
    json["loss"] = value->loss(board->mover());
    json["seat_wins"] = std::vector(value->win.begin(), value->win.begin() + board->info().seats());
  }
  print_json(json);
  return 0;
}

int analyze_games(const Arguments& arguments, const AnalysisRequest& request) {
  GamesToAnalyse games{arguments.text("FILE"), arguments.encoding(),
                       arguments.integer("--games", INT64_MAX, 1, INT64_MAX),
                       arguments.text("--out")};
  games.on_bad_game = print_error;
  games.on_game = [&](const GameRecord& game) {
    if (games.out.empty() && !arguments.json()) return fmt::print("{}", to_pdn(game));
    console().progress(fmt::format("{} games analysed", game.number));
  };
  const auto [count, bad_games, review] = analyse_games(request, games, console());
  console().progress("");
  const Estimate agreement = proportion(review.agreed, review.choices);
  Json json{{"games", count},
            {"bad_games", bad_games},
            {"choices", review.choices},
            {"agreed", review.agreed},
            {"mistakes", review.mistakes}};
  put_estimate(json, "agreement", agreement);
  if (arguments.json()) {
    print_json(json);
  } else {
    fmt::print(
        "% {} games, {} mistakes marked. {} plays the recorded move in {} of {} choices: {}\n",
        count, review.mistakes, request.player, review.agreed, review.choices,
        share_text(agreement));
  }
  return bad_games > 0 ? 1 : 0;
}

int run_analyze(const Arguments& arguments) {
  const bool file = arguments.has("FILE");
  if (file && arguments.has("--fen")) throw UsageError("give a file or --fen, not both");
  if (!file && (arguments.has("--out") || arguments.has("--games")))
    throw UsageError("--out and --games need a file of games");
  const AnalysisRequest request{arguments.text("--player", "shipped"), arguments.game(),
                                arguments.seed(), &interruption()};
  return file ? analyze_games(arguments, request) : analyze_position(arguments, request);
}

}  // namespace

Command analyze_command() {
  return {"analyze",
          "Find the best move in a position, or annotate whole games",
          {"--fen W:WK19,K23:B12,K28 --player runs/first,time=2s",
           "games.pdn --player runs/first --out annotated.pdn"},
          {{{"FILE", "PATH", "Games to annotate"},
            fen_option(),
            {"--player", "PLAYER",
             player_help() + " (default: shipped, for 1s on a position and 10ms a move on games)"},
            {"--out", "FILE", "Add the annotated games to this file, and do not print them"},
            encoding_option(),
            {"--games", "N", "Only the first N games"},
            threads_option(),
            seed_option(),
            json_option()},
           game_options()},
          run_analyze};
}

}  // namespace kingmaker

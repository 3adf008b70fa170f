#include <map>
#include <utility>

#include "app/command.hpp"
#include "app/console.hpp"
#include "arena/best_play.hpp"
#include "arena/reports.hpp"
#include "io/text.hpp"
#include "records/pdn/writer.hpp"

namespace kingmaker {
namespace {

void print_position(const PositionAnalysis& analysis) {
  const Board& board = *analysis.board;
  const GameInfo& game = board.info();
  const Thought& best = analysis.lines[0];
  const std::string& mover = game.seat_names[board.mover()];
  fmt::print("{}{}\n", board.diagram(board.mover()),
             board.by_chance()
                 ? mover + " is to roll"
                 : fmt::format("Best move for {}: {}", mover, board.move_text(best.move)));
  if (const auto verdict = best_play(best, board)) fmt::print("{}\n", verdict_text(*verdict, game));
  if (best.value && !best.proven) fmt::print("Chances: {}\n", chances_text(*best.value, game));
  if (board.by_chance()) return;
  fmt::print("Line: {}\n{}\n", join(board.line_texts(best.line), " "),
             best.from_book ? "From the book, which has seen more than the search"
                            : fmt::format("Depth {}, {} nodes{}", best.depth, best.nodes,
                                          tables_text(analysis.table_pieces)));
  for (size_t rank = 1; rank < analysis.lines.size(); ++rank) {
    const Thought& other = analysis.lines[rank];
    fmt::print("{}{}. {}\n   {}\n", rank == 1 ? "\n" : "", rank + 1, opinion_text(other, board),
               line_text(other, board));
  }
  std::multimap<float, int, std::greater<>> likeliest;
  for (int move = 0; const float prior : analysis.priors) likeliest.emplace(prior, move++);
  std::vector<std::string> priors;
  for (const auto& [prior, move] : likeliest) {
    if (prior >= 0.005F)
      priors.push_back(fmt::format("{} {:.0f}%", board.move_text(move), 100 * prior));
  }
  if (!priors.empty()) fmt::print("\nPriors: {}\n", join(priors, ", "));
  if (!analysis.opening.empty()) fmt::print("Opening: {}\n", analysis.opening);
  if (!analysis.book) return;
  const size_t sound = analysis.book->sound_lines(board).size();
  for (size_t rank = 0; const Thought& line : analysis.book->lines(board)) {
    fmt::print("{:<6}{:<8} {}{}\n", rank == 0 ? "Book:" : "", board.move_text(line.move),
               verdict_text(best_play(line, board).value_or(BestPlay()), game),
               rank < sound ? ", and the book plays it" : "");
    ++rank;
  }
}

/// The review is in lines that readers of PDN pass over.
void print_game(const AnalysedGame& game) {
  for (const std::string& line : review_text(game)) fmt::print("% {}\n", line);
  fmt::print("{}", to_pdn(game.record));
}

int analyze_position(const Arguments& arguments, const AnalysisRequest& request) {
  const PositionAnalysis found = analyse_position(request, arguments.text("--fen"), console());
  arguments.json() ? print_json(position_json(found)) : print_position(found);
  return 0;
}

int analyze_moves(const Arguments& arguments, const AnalysisRequest& request) {
  const AnalysedGame game =
      analyse_moves(request, arguments.text("--fen"), arguments.text("--moves"), console());
  if (arguments.json()) {
    print_json(analysed_game_json(game));
    return 0;
  }
  print_game(game);
  if (game.position) print_position(*game.position);
  return 0;
}

int analyze_games(const Arguments& arguments, const AnalysisRequest& request) {
  GamesToAnalyse games{arguments.text("FILE"), arguments.encoding(),
                       arguments.integer("--games", INT64_MAX, 1, INT64_MAX),
                       arguments.integer("--number", 0, 1, INT64_MAX), arguments.text("--out")};
  // The entries are printed as they come, since a file may have any number. The totals follow.
  bool begun = false;
  const auto begin_entries = [&] { return std::exchange(begun, true) ? "" : R"({"entries":[)"; };
  games.on_bad_game = print_error;
  games.on_game = [&](const AnalysedGame& game) {
    if (games.out.empty() && !arguments.json()) return print_game(game);
    console().progress(fmt::format("{} games analysed", game.record.number));
    if (!arguments.json()) return;
    Json entry{{"number", game.record.number}, {"event", game.record.tag("Event")}};
    entry.update(analysed_game_json(game));
    fmt::print("{}{}", begun ? "," : begin_entries(), trim(json_line(entry)));
  };
  const auto [count, bad_games, positions, review] = analyse_games(request, games, console());
  console().progress("");
  const Estimate agreement = proportion(review.agreed, review.choices);
  Json json{{"games", count},
            {"bad_games", bad_games},
            {"choices", review.choices},
            {"agreed", review.agreed},
            {"mistakes", review.mistakes}};
  put_estimate(json, "agreement", agreement);
  json["positions"] = positions;
  if (arguments.json()) fmt::print("{}],{}", begin_entries(), json_line(json).substr(1));
  if (!arguments.json() && positions > 0) fmt::print("% {} positions analysed.\n", positions);
  if (!arguments.json() && count > positions) {
    fmt::print(
        "% {} games, {} mistakes marked. {} plays the recorded move in {} of {} choices: {}\n",
        count - positions, review.mistakes, request.player, review.agreed, review.choices,
        share_text(agreement));
  }
  return bad_games > 0 ? 1 : 0;
}

int run_analyze(const Arguments& arguments) {
  const bool file = arguments.has("FILE");
  if (file && arguments.has("--fen")) throw UsageError("give a file or --fen, not both");
  if (file && arguments.has("--moves")) throw UsageError("give a file or --moves, not both");
  if (!file && (arguments.has("--out") || arguments.has("--games") || arguments.has("--number")))
    throw UsageError("--out, --games and --number need a file of games");
  if (arguments.has("--games") && arguments.has("--number"))
    throw UsageError("give --games or --number, not both");
  const AnalysisRequest request{
      arguments.text("--player", "shipped"),
      arguments.game(),
      arguments.seed(),
      &interruption(),
      static_cast<int>(arguments.integer("--lines", file ? 1 : 3, 1, 100)),
      arguments.text("--side"),
      arguments.has("--figures") || arguments.has("--out")};
  if (file) return analyze_games(arguments, request);
  return arguments.has("--moves") ? analyze_moves(arguments, request)
                                  : analyze_position(arguments, request);
}

}  // namespace

Command analyze_command() {
  return {
      "analyze",
      "Find the best moves in a position, or review games and books",
      {"--fen W:WK19,K23:B12,K28 --player runs/first,time=2s",
       "--moves '11-15 23-19 8-11' --lines 5", "games.pdn --number 12 --json",
       "games.pdn --player runs/first --out annotated.pdn"},
      {{{"FILE", "PATH", "Games or positions to annotate"},
        kFenOption,
        {"--moves", "MOVES", "Annotate these, from --fen or the start, and analyse where they end"},
        {"--lines", "N", "How many moves of a position to compare (default: 3, or 1 in a file)"},
        {"--player", "PLAYER",
         player_help() +
             " (default: shipped, for 1s on a position and about 10ms a move on games)"},
        {"--out", "FILE", "Add the annotated games to this file, and do not print them"},
        {"--side", "SEAT", "Lead each review with the moves of this side alone"},
        {"--figures", "", "Print the chances after every move, as --out and --json have them"},
        kEncodingOption,
        {"--games", "N", "Only the first N games"},
        {"--number", "N", "Only game N of the file"},
        kThreadsOption,
        kSeedOption,
        kJsonOption},
       game_options()},
      run_analyze};
}

}  // namespace kingmaker

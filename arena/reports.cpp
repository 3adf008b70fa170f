#include "arena/reports.hpp"

#include "arena/rating/ladder.hpp"
#include "records/pdn/record.hpp"

namespace kingmaker {
namespace {

Json errors_json(const ErrorCount& count) {
  Json json{{"positions", count.positions}, {"errors", count.errors}};
  put_estimate(json, "error_rate", count.rate());
  return json;
}

}  // namespace

void put_estimate(Json& object, const std::string& key, const Estimate& estimate) {
  object[key] = estimate.mean;
  object[key + "_low"] = estimate.low;
  object[key + "_high"] = estimate.high;
}

Json drawing_json(const Drawing& drawing) {
  if (drawing.cells.empty()) return nullptr;
  Json json{{"style", drawing.style}, {"width", drawing.width},   {"height", drawing.height},
            {"lines", drawing.lines}, {"kinds", drawing.kinds},   {"turns", drawing.turns},
            {"hops", drawing.hops},   {"marked", drawing.marked}, {"pieces", Json::array()}};
  for (const Drawing::Cell& cell : drawing.cells) {
    json["cells"].push_back({{"name", cell.name},
                             {"x", cell.x},
                             {"y", cell.y},
                             {"height", cell.height},
                             {"title", cell.title.empty() ? cell.name : cell.title},
                             {"home", cell.home < 0 ? Json() : Json(cell.home)}});
  }
  for (const Drawing::Piece& piece : drawing.pieces)
    json["pieces"].push_back(
        {{"cell", piece.cell}, {"seat", piece.seat}, {"kind", piece.kind}, {"count", piece.count}});
  return json;
}

Json verdict_json(const std::optional<BestPlay>& verdict, int mover) {
  return {{"verdict", verdict ? Json(word_for(verdict->outcome(), mover)) : Json()},
          {"certainty", verdict ? Json(verdict->certainty()) : Json()},
          {"proven", verdict && verdict->proven}};
}

Json sprt_json(const Sprt& sprt) {
  return {{"elo0", sprt.elo0}, {"elo1", sprt.elo1}, {"llr", sprt.ratio}, {"verdict", sprt.verdict}};
}

Json match_json(const MatchReport& report, bool interrupted) {
  const auto& [entrants, planned, result, sprt, seat_names] = report;
  Json json{{"games", result.games},
            {"wins", result.entrants[0].wins},
            {"draws", result.draws},
            {"losses", result.losses()}};
  put_estimate(json, "score", result.score());
  put_estimate(json, "elo", result.elo());
  json["seat_wins"] =
      std::vector(result.seat_wins.begin(), result.seat_wins.begin() + result.seats());
  json["plies"] = result.mean_plies();
  json["distinct_games"] = result.distinct_games;
  json["capped_games"] = result.capped;
  json["interrupted"] = interrupted;
  if (result.seats() == 2) json["pairs"] = count_pairs(result.sets);
  if (sprt) json["sprt"] = sprt_json(*sprt);
  int forfeits = 0;
  for (size_t index = 0; index < entrants.size(); ++index) {
    const EntrantTally& tally = result.entrants[index];
    Json player{{"name", entrants[index].name},
                {"wins", tally.wins},
                {"forfeits", tally.forfeits},
                {"tablebase", entrants[index].table_pieces},
                {"seconds_per_move", tally.seconds_per_move()},
                {"nodes_per_move", tally.nodes_per_move()}};
    put_estimate(player, "share", proportion(tally.wins, result.games));
    json["players"].push_back(player);
    forfeits += tally.forfeits;
  }
  json["forfeits"] = forfeits;
  return json;
}

Json solving_json(const SolveReport& report, bool interrupted) {
  Json json = errors_json(report.total);
  json.update({{"player", report.total.name},
               {"interrupted", interrupted},
               {"proven", errors_json(report.proven)},
               {"sets", Json::object()},
               {"missed", Json::array()}});
  // Appended, since looking up a key takes as long as there are keys.
  for (const ErrorCount& set : report.sets)
    json["sets"].get_ref<Json::object_t&>().emplace_back(set.name, errors_json(set));
  for (const Miss& miss : report.misses) {
    json["missed"].push_back({{"set", miss.set},
                              {"line", miss.line},
                              {"fen", miss.fen},
                              {"saved_fen", miss.saved_fen},
                              {"answer", miss.answer},
                              {"right", miss.right},
                              {"proven", miss.proven}});
  }
  return json;
}

Json ratings_json(const EvaluationReport& report) {
  const auto file = [&](const char* ending) {
    return report.stem.empty() ? Json() : Json(report.stem + ending);
  };
  Json json{{"ratings", Json::array()},
            {"best", report.best ? Json(report.best->name) : Json()},
            {"level_with_best", report.best ? report.best->level_with : std::vector<std::string>()},
            {"ladder", kLadderVersion},
            {"anchor", report.anchor},
            {"games_played", report.games_played},
            {"csv", file(".csv")},
            {"svg", file(".svg")}};
  for (const Rating& rating : report.ratings) {
    Json row{{"name", rating.name},
             {"games", rating.games},
             {"kind", !rating.run.empty() ? "checkpoint"
                      : rating.given      ? "given"
                                          : "rung"},
             {"share_predicted", true}};
    put_estimate(row, "elo", rating.elo);
    put_estimate(row, "share", report.share_against_anchor(rating.elo));
    if (!rating.run.empty()) row["seconds"] = rating.seconds;
    if (rating.error_rate) put_estimate(row, "error_rate", *rating.error_rate);
    json["ratings"].push_back(row);
  }
  if (!report.errors_stem.empty())
    json.update(
        {{"errors_csv", report.errors_stem + ".csv"}, {"errors_svg", report.errors_stem + ".svg"}});
  return json;
}

namespace {

/// From the side of `seat`.
Json chances_json(const std::optional<Value>& value, int seat, const GameInfo& game) {
  if (!value) return {{"win", nullptr}, {"draw", nullptr}, {"loss", nullptr}};
  return {{"win", value->win[seat]},
          {"draw", value->draw},
          {"loss", value->loss(seat)},
          {"seat_wins", std::vector(value->win.begin(), value->win.begin() + game.seats())}};
}

Json line_json(const Thought& thought, const Board& board) {
  Json json{{"move", board.by_chance() ? Json() : Json(board.move_text(thought.move))}};
  json.update(chances_json(thought.value, board.mover(), board.info()));
  json.update({{"nodes", thought.nodes},
               {"line", board.line_texts(board.by_chance() ? std::vector<int>() : thought.line)},
               {"depth", thought.depth},
               {"score", thought.score},
               {"from_book", thought.from_book}});
  json.update(verdict_json(best_play(thought, board), board.mover()));
  return json;
}

}  // namespace

Json book_json(const SharedBook& book, const Board& board) {
  Json json = Json::array();
  if (!book) return json;
  const size_t sound = book->sound_lines(board).size();
  for (const Thought& line : book->lines(board)) {
    json.push_back(line_json(line, board));
    json.back()["plays"] = json.size() <= sound;
  }
  return json;
}

Json position_json(const PositionAnalysis& analysis) {
  const Board& board = *analysis.board;
  Json json = line_json(analysis.lines[0], board);
  json.update({{"fen", board.fen()},
               {"saved_fen", board.saved_fen()},
               {"by_chance", board.by_chance()},
               {"table_pieces", analysis.table_pieces},
               {"lines", Json::array()},
               {"priors", Json::object()},
               {"book", book_json(analysis.book, board)},
               {"opening", analysis.opening}});
  for (const Thought& thought : analysis.lines) json["lines"].push_back(line_json(thought, board));
  for (int move = 0; const float prior : analysis.priors)
    json["priors"][board.move_text(move++)] = prior;
  return json;
}

Json analysed_game_json(const AnalysedGame& game) {
  Json moves = Json::array();
  auto remark = game.remarks.begin();
  for (int turn = 0; const RecordItem& item : game.record.items) {
    if (!item.is_turn()) continue;
    const bool judged = remark != game.remarks.end() && remark->turn == turn;
    ++turn;
    if (item.kind == RecordItem::Kind::kSetUp) continue;
    moves.push_back({{"ply", turn}, {"move", item.text}, {"seat", item.seat}});
    if (!judged) continue;
    moves.back().update({{"best", remark->best},
                         {"mark", remark->mark},
                         {"reason", remark->reason},
                         {"book", remark->book},
                         {"before", chances_json(remark->before, item.seat, game.rules->info())},
                         {"after", chances_json(remark->after, item.seat, game.rules->info())}});
    ++remark;
  }
  Json json = game.position ? position_json(*game.position) : Json::object();
  json.update({{"result", in_own_tokens(game.record.result(), game.record)},
               {"table_pieces", game.table_pieces},
               {"opening", game.opening},
               {"deciding_plies", Json::array()},
               {"moves", moves}});
  for (const Remark& each : game.deciding) json["deciding_plies"].push_back(each.turn + 1);
  return json;
}

}  // namespace kingmaker

#include "arena/reports.hpp"
#include "records/pdn/game_type.hpp"

namespace kingmaker {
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
  Json json{{"move", board.move_text(thought.move)}};
  json.update(chances_json(thought.value, board.mover(), board.info()));
  json.update({{"nodes", thought.nodes},
               {"line", board.line_texts(thought.line)},
               {"depth", thought.depth},
               {"score", thought.score},
               {"proven", thought.proven}});
  return json;
}

}  // namespace

Json position_json(const PositionAnalysis& analysis) {
  const Board& board = *analysis.board;
  Json json = line_json(analysis.lines[0], board);
  json.update({{"fen", board.fen()},
               {"saved_fen", board.saved_fen()},
               {"table_pieces", analysis.table_pieces},
               {"lines", Json::array()},
               {"priors", Json::object()}});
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
                         {"before", chances_json(remark->before, item.seat, game.rules->info())},
                         {"after", chances_json(remark->after, item.seat, game.rules->info())}});
    ++remark;
  }
  Json json = game.position ? position_json(*game.position) : Json::object();
  json.update({{"result", in_own_tokens(game.record.result(), game.record)},
               {"table_pieces", game.table_pieces},
               {"moves", moves}});
  return json;
}

}  // namespace kingmaker

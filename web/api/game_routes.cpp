#include <mutex>
#include <random>

#include "arena/contest.hpp"
#include "arena/reports.hpp"
#include "engine/drawing.hpp"
#include "io/text.hpp"
#include "players/tables.hpp"
#include "records/typed_game.hpp"
#include "web/api/posted_game.hpp"
#include "web/api/routes.hpp"

namespace kingmaker::web {
namespace {

Json last_move_json(const Board& board) {
  if (board.plies() == 0)
    return {{"last_route", Json::array()},
            {"last_effects", Json::array()},
            {"earlier_fen", nullptr},
            {"earlier_saved_fen", nullptr}};
  const auto earlier = board.clone();
  earlier->undo();
  Json effects = Json::array();
  for (const Drawing::Effect& effect : earlier->effects(board.history().back()))
    effects.push_back({{"text", effect.text}, {"from", effect.from}, {"to", effect.to}});
  return {{"last_route", places_of(*earlier, board.history().back())},
          {"last_effects", effects},
          {"earlier_fen", earlier->fen()},
          {"earlier_saved_fen", earlier->saved_fen()}};
}

Json history_json(const PostedGame& game) {
  auto board = game.tree().board(MoveTree::kRoot);
  Json history = Json::array();
  for (const MoveTree::Id id : game.tree().line()) {
    const RecordItem& item = game.tree().node(id).step;
    const int seat = board->mover();
    const bool rolled = board->by_chance();
    game.tree().advance(board, id);
    history.push_back({{"move", item.kind == RecordItem::Kind::kMove ? Json(item.text) : Json()},
                       {"seat", seat},
                       {"rolled", rolled},
                       {"action", game.turn_actions()[history.size()]},
                       {"mark", item.mark},
                       {"fen", board->fen()},
                       {"saved_fen", board->saved_fen()}});
  }
  return history;
}

}  // namespace

Json game_state(const Library& library, const Request& request) {
  const Json body = request.json();
  const PostedGame game(Fields(body, "the request", PostedGame::keys()));
  const Board& board = game.board();
  const Outcome outcome = game.outcome();
  Json legal = Json::array();
  for (int move = 0; game.open() && move < board.move_count(); ++move) {
    if (game.refuses(move)) continue;
    legal.push_back(move_json(board, move));
    if (const auto routes = board.routes(move); routes.size() > 1) legal.back()["routes"] = routes;
    if (const auto picks = board.picks(move)) legal.back()["picks"] = *picks;
  }
  std::vector<double> clocks(board.info().seats());
  for (int seat = 0; seat < board.info().seats(); ++seat) clocks[seat] = game.clock(seat);
  const std::optional<double> allowance = game.open() ? game.allowance() : std::nullopt;
  if (const int pieces = usual_table_pieces(*game.rules());
      pieces > 0 && library.has_tables(*game.rules()) && allowance)
    library.tables().open(*game.rules(), pieces);  // before a clock runs
  Json state = variant_json(board.info());
  state.update({{"seats", board.info().seat_names},
                {"fen", board.fen()},
                {"saved_fen", board.saved_fen()},
                {"mover", board.mover()},
                {"result", result_text(outcome, board.info())},
                {"winner", outcome.decisive() ? Json(outcome.winner()) : Json()},
                {"ending", game.ending()},
                {"grounds", game.grounds()},
                {"opening", opening_name(*game.rules(), board)},
                {"legal", legal},
                {"by_chance", board.by_chance()},
                {"must_capture", board.must_capture()},
                {"touched", game.touched()},
                {"clocks", clocks},
                {"allowance", allowance ? Json(*allowance) : Json()},
                {"history", history_json(game)}});
  state.update(last_move_json(board));
  state.update({{"drawing", drawing_json(board.drawing())},
                {"diagram", board.diagram(0)},
                {"can_set_up", board.fen_with({}, 0).has_value()},
                {"has_referee", board.referee().has_value()},
                {"can_lose_turn", board.fen_after_lost_turn().has_value()}});
  return state;
}

Json set_up_position(const Request& request) {
  const Json body = request.json();
  const Fields fields(body, "the request", {"game", "rules", "pieces", "mover"});
  const auto board = rules_of(fields)->start();
  const auto seat = [&](const Fields& of, const std::string& key) {
    return static_cast<int>(of.integer(key, 0, 0, board->info().seats() - 1));
  };
  const Drawing drawing = board->drawing();
  std::vector<Drawing::Piece> pieces;
  for (const Json& each : fields.list("pieces")) {
    const Fields piece(each, "a piece", {"cell", "seat", "kind", "count"});
    if (std::ranges::count(drawing.cells, piece.text("cell"), &Drawing::Cell::name) == 0)
      throw UsageError("there is no cell '{}'", excerpt(piece.text("cell")));
    pieces.push_back({piece.text("cell"), seat(piece, "seat"),
                      static_cast<int>(piece.integer("kind", 0, 0, std::ssize(drawing.kinds) - 1)),
                      static_cast<int>(piece.integer("count", 1, 0, UINT8_MAX))});
  }
  const std::optional<std::string> fen = board->fen_with(pieces, seat(fields, "mover"));
  if (!fen) throw Error("a position of {} has to be typed", board->info().name);
  return {{"fen", *fen}};
}

Json read_position(const Request& request) {
  const Json body = request.json();
  const Fields fields(body, "the request", {"game", "rules", "text"});
  const auto board =
      typed_position(fields.text("text"), fields.text("game").empty() ? nullptr : rules_of(fields));
  if (!board) return {{"fen", nullptr}};
  return {
      {"game", board->info().name}, {"rules", board->info().options}, {"fen", board->saved_fen()}};
}

Json random_opening(const Request& request) {
  static std::mutex mutex;
  static std::map<std::string, std::vector<Opening>> generated;
  const Json body = request.json();
  const SharedRules rules = rules_of(Fields(body, "the request", {"game", "rules"}));
  const std::scoped_lock lock(mutex);
  std::vector<Opening>& openings = generated[rules->info().label()];
  if (openings.empty()) openings = generate_openings(*rules, kRandomOpenings);
  const Opening& opening = openings[std::random_device()() % openings.size()];
  return {{"actions", rules->start()->line_texts(opening.moves)}};
}

}  // namespace kingmaker::web

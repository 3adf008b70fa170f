#include <mutex>
#include <random>

#include "arena/contest.hpp"
#include "engine/sketch.hpp"
#include "players/tables.hpp"
#include "web/posted_game.hpp"
#include "web/routes.hpp"

namespace kingmaker::web {
namespace {

Json last_move_json(const Board& board) {
  if (board.plies() == 0)
    return {
        {"last_route", Json::array()}, {"earlier_fen", nullptr}, {"earlier_saved_fen", nullptr}};
  const auto earlier = board.clone();
  earlier->undo();
  return {{"last_route", places_of(*earlier, board.history().back())},
          {"earlier_fen", earlier->fen()},
          {"earlier_saved_fen", earlier->saved_fen()}};
}

/// Null for a game without a grid.
Json grid_json(const Board& board) {
  Json cells = Json::array();
  const Grid& grid = board.info().encoding.grid;
  for (int index = 0; const SketchCell& cell : sketch_of(board)) {
    if (cell.used) {
      cells.push_back({{"name", cell.name},
                       {"row", index / grid.columns},
                       {"column", index % grid.columns},
                       {"seat", cell.seat < 0 ? Json() : Json(cell.seat)},
                       {"kind", cell.kind}});
    }
    ++index;
  }
  if (cells.empty()) return nullptr;
  return {{"rows", grid.rows},
          {"columns", grid.columns},
          {"drops", board.info().pieces_drop},
          {"cells", cells}};
}

}  // namespace

Json game_state(const Request& request) {
  const Json body = request.json();
  const PostedGame game(Fields(body, "the request", PostedGame::keys()));
  const Table& table = game.table();
  const Board& board = game.board();
  const Outcome outcome = table.outcome();
  Json legal = Json::array();
  for (int move = 0; game.open() && move < board.move_count(); ++move) {
    if (table.refuses(move)) continue;
    legal.push_back(move_json(board, move));
    if (const auto routes = board.routes(move); routes.size() > 1) legal.back()["routes"] = routes;
  }
  std::vector<double> clocks(board.info().seats());
  for (int seat = 0; seat < board.info().seats(); ++seat) clocks[seat] = table.clock(seat);
  const std::optional<double> allowance = game.open() ? table.allowance() : std::nullopt;
  if (allowance) rules_with_tables(*game.rules());  // before a clock runs
  Json state = variant_json(board.info());
  state.update({{"seats", board.info().seat_names},
                {"fen", board.fen()},
                {"saved_fen", board.saved_fen()},
                {"mover", board.mover()},
                {"result", result_text(outcome, board.info())},
                {"winner", outcome.decisive() ? Json(outcome.winner()) : Json()},
                {"ending", table.ending()},
                {"legal", legal},
                {"must_capture", board.must_capture()},
                {"touched", table.touched()},
                {"clocks", clocks},
                {"allowance", allowance ? Json(*allowance) : Json()},
                {"history", game.history()}});
  state.update(last_move_json(board));
  if (!board.info().own_look)
    state.update({{"grid", grid_json(board)}, {"diagram", board.diagram(0)}});
  state.update({{"has_referee", board.referee().has_value()},
                {"can_lose_turn", board.fen_after_lost_turn().has_value()}});
  return state;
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

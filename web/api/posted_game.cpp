#include "web/api/posted_game.hpp"

#include <algorithm>

#include "engine/catalog.hpp"
#include "engine/drawing.hpp"

namespace kingmaker::web {
namespace {

constexpr double kMaxClockSeconds = 1e9;

TableRules table_rules_of(const Fields& request, const Rules& rules) {
  const Fields table(request.object("table"), "'table'",
                     {"move_seconds", "forced_seconds", "timeout_loses_turn", "game_seconds",
                      "increment", "touch_move", "referee"});
  const auto seconds = [&](const std::string& key, double fallback) {
    return table.number(key, fallback, 0, kMaxClockSeconds);
  };
  const std::map<std::string, TouchMove> touch_rules{
      {"off", TouchMove::kAllowed}, {"refuse", TouchMove::kRefused}, {"lose", TouchMove::kLoses}};
  const auto touch = touch_rules.find(table.text("touch_move", "off"));
  if (touch == touch_rules.end()) throw UsageError("'touch_move' must be off, refuse or lose");
  const TableRules chosen{
      .move_seconds = seconds("move_seconds", 0),
      .forced_seconds =
          seconds("forced_seconds", seconds("move_seconds", 0) * TableRules::kUsualForcedShare),
      .timeout_loses_turn = table.flag("timeout_loses_turn"),
      .game_seconds = seconds("game_seconds", 0),
      .increment = seconds("increment", 0),
      .touch_move = touch->second,
      .referee = table.flag("referee")};
  chosen.require_fit(rules);
  return chosen;
}

}  // namespace

SharedRules rules_of(const Fields& request) {
  const auto options = request.pairs("rules");
  return make_rules(request.text("game", default_game()), {options.begin(), options.end()});
}

Json variant_json(const GameInfo& game) {
  return {{"game", game.name}, {"rules", game.options}, {"label", game.label()}};
}

Json move_json(const Board& board, int move) {
  return {{"move", board.move_text(move)}, {"route", places_of(board, move)}};
}

Json value_json(const Value& value, const GameInfo& game) {
  return {{"win", std::vector(value.win.begin(), value.win.begin() + game.seats())},
          {"draw", value.draw}};
}

std::vector<std::string> PostedGame::keys(const std::vector<std::string>& more) {
  std::vector<std::string> keys{"game", "rules", "fen", "table", "play_on", "actions"};
  keys.insert(keys.end(), more.begin(), more.end());
  return keys;
}

PostedGame::PostedGame(const Fields& request) : PostedGame(request, rules_of(request)) {}

PostedGame::PostedGame(const Fields& request, const SharedRules& rules)
    : LiveGame(rules, Opening{request.text("fen")}, table_rules_of(request, *rules)),
      play_on_(request.flag("play_on")) {
  const Json& actions = request.list("actions");
  if (actions.size() > kMaxActions)
    throw TooLarge("a game may have {} actions, not {}", kMaxActions, actions.size());
  for (const Json& entry : actions) {
    try {
      apply(entry.is_string() ? Json{{"move", entry}} : entry);
    } catch (const UsageError& error) {
      throw UsageError("action {}: {}", actions_ + 1, error.what());
    } catch (const Error& error) {
      throw Error("action {}: {}", actions_ + 1, error.what());
    }
    ++actions_;
  }
}

bool PostedGame::open() const {
  return play_on_ ? board().move_count() > 0 : !outcome().finished();
}

void PostedGame::apply(const Json& entry) {
  static const std::vector<std::string> known{"move", "set_up",  "timeout", "touch", "resign",
                                              "draw", "seconds", "engine",  "mark",  "comment"};
  constexpr int kKinds = 6;
  const Fields action(entry, "an action", known);
  const auto given = [&](const std::string& key) { return action.has(key) && entry[key] != false; };
  if (std::count_if(known.begin(), known.begin() + kKinds, given) != 1)
    throw UsageError("give one of move, set_up, timeout, touch, resign and draw");
  if (!open() && !(play_on_ && given("set_up"))) throw Error("the game is over");
  if ((given("resign") || given("draw")) && rules()->info().seats() > 2)
    throw Error("resigning and agreeing a draw need two seats");
  if (given("touch")) {
    touch(action.text("touch"));
  } else if (given("resign")) {
    concede(static_cast<int>(action.integer("resign", 0, 0, 1)), "resignation");
  } else if (action.flag("draw")) {
    agree_draw();
  } else {
    take_turn(action);
  }
  if (action.has("comment")) comment(action.text("comment"));
}

void PostedGame::take_turn(const Fields& action) {
  // A move that comes without a time, such as one of the opening, leaves the clock as it is.
  const double seconds = action.number("seconds", table_rules().increment, 0, kMaxClockSeconds);
  const std::optional<double> allowed = allowance();
  if (action.flag("timeout") && !allowed) throw Error("there is no clock to run out");
  if (action.flag("timeout") || (allowed && action.has("seconds") && seconds > *allowed)) {
    time_out(/*person=*/!action.flag("engine"));
  } else if (action.has("set_up")) {
    set_up(action.text("set_up"), seconds);
  } else {
    play(board().parse_move(action.text("move")), seconds);
  }
  if (turns() == turn_actions_.size()) return;  // the game was lost instead
  if (!action.text("mark").empty() && board().plies() > 0) mark(action.text("mark"));
  turn_actions_.push_back(actions_);
}

}  // namespace kingmaker::web

#include "arena/live_game.hpp"

#include <algorithm>
#include <ctime>

#include "io/error.hpp"
#include "io/text.hpp"

namespace kingmaker {
namespace {

using Kind = RecordItem::Kind;
constexpr float kNoRealChance = 0.05F;

/// The tags of a game that begins today.
GameRecord new_record(const Rules& rules, const std::string& fen) {
  const std::time_t now = std::time(nullptr);
  std::tm date{};
  localtime_r(&now, &date);
  GameRecord record;
  record.tags = {
      {"Event", "Kingmaker game"},
      {"Date", fmt::format("{}.{:02}.{:02}", 1900 + date.tm_year, 1 + date.tm_mon, date.tm_mday)}};
  for (const std::string& seat : rules.info().seat_names) record.set_tag(seat, "?");
  record.set_tag("Result", "*");
  tag_game(record, rules.info());
  const std::string first = rules.board(fen)->saved_fen();
  if (first != rules.start()->fen()) record.set_tag("FEN", first);
  return record;
}

/// "Black has 3 pieces (2 crowned) and White has 2 pieces (2 crowned)"
std::string pieces_text(const Board& board) {
  const std::vector<Drawing::Piece> pieces = board.drawing().pieces;
  std::vector<std::string> parts;
  for (int seat = 0; const std::string& name : board.info().seat_names) {
    const auto all = std::ranges::count(pieces, seat, &Drawing::Piece::seat);
    const auto crowned = std::ranges::count_if(
        pieces, [&](const Drawing::Piece& piece) { return piece.seat == seat && piece.kind > 0; });
    parts.push_back(
        fmt::format("{} has {} piece{} ({} crowned)", name, all, all == 1 ? "" : "s", crowned));
    ++seat;
  }
  return join(parts, " and ");
}

}  // namespace

void TableRules::require_fit(const Rules& rules) const {
  const auto board = rules.start();
  const std::string game = rules.info().label();
  if (referee && !board->referee()) throw UsageError("the referee does not apply to {}", game);
  if (timeout_loses_turn && !board->fen_after_lost_turn())
    throw UsageError("a turn cannot be lost in {}", game);
  if (rules.info().seats() > 2 && touch_move == TouchMove::kLoses)
    throw UsageError("losing by touch-move needs two seats, so it does not apply to {}", game);
  if (rules.info().seats() > 2 && (adjudicate || resign))
    throw UsageError("adjudication needs two seats, so it does not apply to {}", game);
  if (rules.info().seats() > 2 && (move_seconds > 0 || game_seconds > 0 || draw_offers)) {
    throw UsageError("clocks and draw offers need two seats, so they do not apply to {}", game);
  }
}

LiveGame::LiveGame(const SharedRules& rules, const Opening& opening, const TableRules& table_rules)
    : table_rules_(table_rules), tree_(rules, new_record(*rules, opening.fen)) {
  clocks_.fill(table_rules.game_seconds);
  for (const int move : opening.moves) add_move(move);
}

LiveGame::LiveGame(const SharedRules& rules, const GameRecord& record,
                   const TableRules& table_rules)
    : table_rules_(table_rules), tree_(rules, record) {
  clocks_.fill(table_rules.game_seconds);
  const std::vector<std::string_view> saved = words(record.tag("Clocks"));
  if (table_rules.game_seconds > 0 && std::ssize(saved) == rules->info().seats()) {
    std::ranges::transform(saved, clocks_.begin(), [&](auto text) {
      return to_real(text).value_or(table_rules.game_seconds);
    });
  }
  for (const MoveTree::Id id : tree_.line()) {
    turns_.push_back({board().mover(), clocks_, board().by_chance()});
    tree_.advance(board_, at_ = id);
  }
  recorded_turns_ = turns_.size();
}

std::optional<LiveGame::Ruling> LiveGame::ruling() const {
  if (declared_) return declared_;
  if (const Outcome outcome = board().outcome(); outcome.finished()) {
    if (board().capped()) return Ruling{outcome, "the cap on moves"};
    const bool stopped_short = outcome.drawn() && board().move_count() > 0;
    return Ruling{outcome, stopped_short ? "repetition or no progress" : "played out"};
  }
  if (table_rules_.referee && board().quiet_plies() >= kRefereePlies) {
    return Ruling{
        board().referee().value_or(Outcome::draw()), "the referee's decision",
        fmt::format("After {} plies of kings alone, {}.", kRefereePlies, pieces_text(board()))};
  }
  return std::nullopt;
}

Outcome LiveGame::outcome() const { return ruling().value_or(Ruling{}).outcome; }

std::string LiveGame::ending() const { return ruling().value_or(Ruling{}).why; }

std::string LiveGame::grounds() const { return ruling().value_or(Ruling{}).grounds; }

std::optional<double> LiveGame::allowance() const {
  std::optional<double> seconds;
  if (board().by_chance()) return seconds;
  if (table_rules_.move_seconds > 0) {
    const bool forced =
        board().must_capture() && board().move_count() == 1 && table_rules_.forced_seconds > 0;
    seconds = forced ? table_rules_.forced_seconds : table_rules_.move_seconds;
  }
  if (table_rules_.game_seconds > 0) {
    seconds = std::min(seconds.value_or(clock(board().mover())), clock(board().mover()));
  }
  return seconds;
}

Limits LiveGame::limits_for(Limits own) const {
  const std::optional<double> most = allowance();
  if (!most) return own;
  double seconds = *most / 2;
  if (table_rules_.game_seconds > 0) {
    seconds = std::min(seconds, time_for_move(clock(board().mover()), table_rules_.increment));
  }
  own.seconds = std::max(1e-6, own.seconds > 0 ? std::min(own.seconds, seconds) : seconds);
  return own;
}

void LiveGame::touch(const std::string& place) {
  if (table_rules_.touch_move == TouchMove::kAllowed || !touched_.empty()) return;
  for (int move = 0; move < board().move_count(); ++move) {
    const std::vector<std::string> route = board().route(move);
    if (!route.empty() && route[0] == place) touched_ = place;
  }
}

bool LiveGame::moves_touched_piece(int move) const {
  return touched_.empty() || board().route(move)[0] == touched_;
}

bool LiveGame::refuses(int move) const {
  return table_rules_.touch_move == TouchMove::kRefused && !moves_touched_piece(move);
}

void LiveGame::charge(double seconds) {
  touched_.clear();
  turns_.push_back({board().mover(), clocks_, board().by_chance()});
  if (table_rules_.game_seconds > 0 && !board().by_chance())
    clocks_[board().mover()] += table_rules_.increment - seconds;
}

void LiveGame::add_move(int move) {
  at_ = tree_.extend(
      at_, {.kind = Kind::kMove, .text = board().move_text(move), .seat = board().mover()});
  board_->play(move);
}

void LiveGame::play(int move, double seconds) {
  if (refuses(move)) throw Error("touch-move: the piece on {} has to move", touched_);
  if (!moves_touched_piece(move)) {
    declared_ = Ruling{
        Outcome::win_for(1 - board().mover()), "touch-move",
        fmt::format("{} touched the piece on {}, and then played {}.",
                    board().info().seat_names[board().mover()], touched_, board().move_text(move))};
    return;
  }
  charge(seconds);
  add_move(move);
}

void LiveGame::set_up(const std::string& fen, double seconds) {
  auto next = rules()->board(fen);
  charge(seconds);
  at_ = tree_.extend(at_, {Kind::kSetUp, next->saved_fen()});
  board_ = std::move(next);
}

void LiveGame::time_out(bool person) {
  const double seconds = allowance().value_or(0);
  const bool flag_fell = table_rules_.game_seconds > 0 && seconds >= clock(board().mover());
  const std::optional<std::string> handed_on = board().fen_after_lost_turn();
  if (!person || !table_rules_.timeout_loses_turn || flag_fell || !handed_on) {
    return concede(board().mover(), "out of time");
  }
  if (board().must_capture()) {
    int move = 0;
    while (!moves_touched_piece(move)) ++move;
    play(move, seconds);
    comment("out of time: the capture was made for the player");
  } else {
    set_up(*handed_on, seconds);
    comment("out of time: the turn was lost");
  }
}

void LiveGame::concede(int seat, std::string why) {
  declared_ = Ruling{Outcome::win_for(1 - seat), std::move(why)};
}

void LiveGame::agree_draw(std::string why) { declared_ = Ruling{Outcome::draw(), std::move(why)}; }

bool LiveGame::undo_until(const std::function<bool(int)>& wanted) {
  if (std::ranges::none_of(turns_,
                           [&](const Turn& turn) { return !turn.rolled && wanted(turn.seat); }))
    return false;
  do {
    undo();
  } while (board().by_chance() || !wanted(board().mover()));
  return true;
}

void LiveGame::undo() {
  clocks_ = turns_.back().clocks;
  turns_.pop_back();
  if (turns_.size() < recorded_turns_) recorded_turns_.reset();  // it is another game from here
  declared_.reset();
  touched_.clear();
  at_ = tree_.node(at_).parent;
  for (const MoveTree::Id child : tree_.children(at_)) tree_.remove(child);
  board_ = tree_.board(at_);
}

GameRecord LiveGame::record(const std::vector<std::string>& players) const {
  const GameInfo& game = rules()->info();
  GameRecord record = tree_.record();
  std::vector<std::string> clocks;
  for (int seat = 0; seat < game.seats(); ++seat) {
    if (!recorded_turns_)
      record.set_tag(game.seat_names[seat], players.empty() ? "?" : players[seat]);
    clocks.push_back(fmt::format("{:.3f}", clock(seat)));
  }
  const std::string result = result_text(outcome(), game);
  if (recorded_turns_ && record.result() != "*") {
    if (outcome().finished() && (turns_.size() > *recorded_turns_ || declared_))
      record.items.push_back(
          {Kind::kComment, fmt::format("played on to {}: {}", result, ending())});
  } else if (!recorded_turns_ || outcome().finished()) {
    record.set_tag("Result", result);
    record.ending = result_text(outcome(), game.seats());
    std::erase_if(record.tags, [](const auto& tag) { return tag.first == "Termination"; });
    if (outcome().finished()) record.set_tag("Termination", ending());
  }
  if (table_rules_.game_seconds > 0) record.set_tag("Clocks", join(clocks, " "));
  return record;
}

bool offers_draw(const Thought& thought, const Board& board) {
  return thought.value && board.plies() >= board.info().ladder.earliest_draw_ply &&
         thought.value->draw > 1 - kNoRealChance;
}

bool accepts_draw(const Value& value, int seat) {
  return value.win[seat] < kNoRealChance || value.share(seat, 2) < 0.4F;
}

}  // namespace kingmaker

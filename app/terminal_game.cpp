#include "app/terminal_game.hpp"

#include <algorithm>
#include <cmath>

#include "app/console.hpp"
#include "arena/analysis.hpp"
#include "io/text.hpp"
#include "records/pdn/writer.hpp"

namespace kingmaker {
namespace {

constexpr std::string_view kCommands =
    "moves, hint, undo, draw, resign, save FILE, board, flip, quit";

}  // namespace

TerminalGame::TerminalGame(Participant adviser, GameSaver saver, Path autosave, bool draw_offers)
    : adviser_(std::move(adviser)),
      autosave_(std::move(autosave)),
      draw_offers_(draw_offers),
      saver_(std::move(saver)) {
  if (!autosave_.empty()) saver_.open(autosave_);
}

bool TerminalGame::play(LiveGame& table, const std::vector<Participant>& seats, Random dice) {
  table_ = &table;
  seats_ = seats;
  draw_offered_ = offer_with_move_ = false;
  for (int seat = 0; seat < std::ssize(seats); ++seat)
    fmt::print("{}: {}\n", seat_name(seat), seats[seat].name);
  if (std::ranges::count(seats, nullptr, &Participant::engine) > 0)
    fmt::print("{}\n", trim(fmt::format("{}\nType a move, or one of: {}.",
                                        table.board().info().menu.aim, kCommands)));
  bool stayed = true;
  while (!table.outcome().finished() && stayed) {
    if (const Board& board = table.board(); board.by_chance()) {
      const int roll = board.random_move(dice);
      fmt::print("{} rolls {}\n", seat_name(board.mover()), board.move_text(roll));
      table.play(roll, 0);
    } else if (seats[board.mover()].engine) {
      engine_turn();
    } else {
      stayed = person_turn() != Next::kLeave;
    }
    stayed = stayed && !interruption();
    if (!autosave_.empty()) save(autosave_);
  }
  const Outcome outcome = table.outcome();
  if (outcome.finished()) {
    show_board();
    fmt::print("{} ({}): {}\n", outcome.drawn() ? "Drawn" : seat_name(outcome.winner()) + " wins",
               table.ending(), result_text(outcome, table.board().info()));
    if (!table.grounds().empty()) fmt::print("{}\n", table.grounds());
  }
  // A game that is in no file is printed, so that leaving by mistake loses nothing.
  if (autosave_.empty() && table.board().plies() > 0) save({});
  saver_.next_game();
  return stayed;
}

void TerminalGame::save(const Path& path) {
  std::vector<std::string> names;
  names.reserve(seats_.size());
  for (const Participant& seat : seats_) names.push_back(seat.name);
  if (path.empty()) return fmt::print("\n{}", to_pdn(table_->record(names)));
  try {
    saver_.open(path).save(table_->record(names));
    if (path != autosave_) fmt::print("Saved to {}. Go on from it with --load.\n", path.string());
  } catch (const Error& error) {
    print_warning(error.what());
    if (path == autosave_) autosave_.clear();
  }
}

void TerminalGame::show_board() const {
  const int mover = table_->board().mover();
  const auto person = std::ranges::find(seats_, nullptr, &Participant::engine);
  const int below = !seats_[mover].engine    ? mover
                    : person == seats_.end() ? 0
                                             : static_cast<int>(person - seats_.begin());
  fmt::print("\n{}", table_->board().diagram((below + flips_) % static_cast<int>(seats_.size())));
}

Thought TerminalGame::advice(const Participant& from) const {
  Limits limits = from.limits.bounded() ? from.limits : Limits{.seconds = 0.5};
  limits.analyse = true;
  limits.stop = &interruption();
  return from.engine->think(table_->board(), limits);
}

void TerminalGame::engine_turn() {
  const int seat = table_->board().mover();
  Limits limits = table_->limits_for(seats_[seat].limits);
  limits.stop = &interruption();
  try {
    const Stopwatch clock;
    const Thought thought = seats_[seat].engine->think(table_->board(), limits);
    if (interruption()) return;
    if (clock.seconds() > table_->allowance().value_or(INFINITY))
      return table_->time_out(/*person=*/false);
    if (draw_offered_ && thought.value && accepts_draw(*thought.value, seat))
      return table_->agree_draw();
    draw_offered_ = draw_offers_ && offers_draw(thought, table_->board());
    fmt::print("{} plays {}{}\n", seat_name(seat), table_->board().move_text(thought.move),
               draw_offered_ ? " and offers a draw: type 'draw' to accept." : "");
    table_->play(thought.move, clock.seconds());
  } catch (const Forfeit& why) {
    if (!interruption()) table_->concede(seat, why.what());
  }
}

TerminalGame::Next TerminalGame::person_turn() {
  show_board();
  const Stopwatch clock;
  const double allowed = table_->allowance().value_or(INFINITY);
  const std::string& name = seat_name(table_->board().mover());
  const auto label = [&] {
    if (!std::isfinite(allowed)) return name + "> ";
    return fmt::format("{} ({} left)> ", name,
                       clock_text(std::max(0.0, allowed - clock.seconds())));
  };
  const auto withdrawn = [&] { return clock.seconds() >= allowed || interruption(); };
  Next next = Next::kAskAgain;
  while (next == Next::kAskAgain) {
    try {
      const std::optional<std::string> line = prompt_.ask({label, withdrawn});
      if (clock.seconds() >= allowed && !interruption()) {
        fmt::print("{} is out of time.\n", name);
        table_->time_out(/*person=*/true);
        return Next::kTurnOver;
      }
      next = line && !interruption() ? obey(*line, clock) : Next::kLeave;
    } catch (const Error& error) {
      fmt::print("{}\n", error.what());
    }
  }
  return next;
}

TerminalGame::Next TerminalGame::obey(const std::string& line, const Stopwatch& clock) {
  const Board& board = table_->board();
  const std::string_view text = trim(line);
  const std::string word = lowercase(text.substr(0, text.find(' ')));
  if (word == "quit" || word == "exit") return Next::kLeave;
  if (word == "undo") return undo();
  if (word == "draw") return offer_draw();
  if (word == "resign") {
    if (seats_.size() > 2)
      throw Error("With more than two seats nobody can resign; 'quit' leaves the game.");
    table_->concede(board.mover(), "resignation");
    return Next::kTurnOver;
  }
  if (word.empty() || word == "help" || word == "?") {
    fmt::print("Type a move such as {}, or one of: {}.\n", board.move_text(0), kCommands);
  } else if (word == "moves") {
    fmt::print("{}\n", join(board.move_texts(), " "));
  } else if (word == "board") {
    show_board();
    fmt::print("{}\n", board.saved_fen());
  } else if (word == "flip") {
    flip();
    show_board();
  } else if (word == "hint") {
    const Thought thought = advice(adviser_);
    fmt::print("Hint: {}{}\n", board.move_text(thought.move),
               thought.value ? " (" + chances_text(*thought.value, board.info()) + ")" : "");
  } else if (word == "save") {
    save(trim(text.substr(word.size())));
  } else {
    table_->play(board.parse_move(text), clock.seconds());
    draw_offered_ = std::exchange(offer_with_move_, false);
    if (draw_offered_) fmt::print("A draw is offered: type 'draw' to accept.\n");
    return Next::kTurnOver;
  }
  return Next::kAskAgain;
}

/// Goes back to the last turn of a person.
TerminalGame::Next TerminalGame::undo() {
  if (!table_->undo_until([&](int seat) { return !seats_[seat].engine; }))
    throw Error("There is no move to take back.");
  draw_offered_ = false;
  return Next::kTurnOver;
}

TerminalGame::Next TerminalGame::offer_draw() {
  if (seats_.size() > 2) throw Error("A draw can be agreed only between two seats.");
  const int other = 1 - table_->board().mover();
  if (!draw_offered_ && !seats_[other].engine) {
    offer_with_move_ = true;
    fmt::print("Make your move, and the offer goes with it.\n");
    return Next::kAskAgain;
  }
  if (!draw_offered_) {
    const std::optional<Value> opinion = advice(seats_[other]).value;
    if (!opinion || !accepts_draw(*opinion, other))
      throw Error("{} declines the draw.", seat_name(other));
  }
  table_->agree_draw();
  return Next::kTurnOver;
}

}  // namespace kingmaker

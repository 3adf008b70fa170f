#include "engine/board.hpp"

#include "io/error.hpp"
#include "io/text.hpp"
#include "io/unicode.hpp"

namespace kingmaker {

std::vector<std::string> Board::move_texts() const {
  std::vector<std::string> texts;
  texts.reserve(move_count());
  for (int move = 0; move < move_count(); ++move) texts.push_back(move_text(move));
  return texts;
}

int Board::parse_move(std::string_view text) const {
  std::vector<int> found = matching(text);
  if (found.empty()) found = matching(plainly_typed(text));
  if (found.size() == 1) return found[0];
  if (move_count() == 0) throw Error("'{}' cannot be played: the game is over", excerpt(text));
  if (found.empty()) {
    throw Error("'{}' is not a legal move{}; the legal moves are {}", excerpt(text),
                must_capture() ? " (capture is compulsory)" : "", join(move_texts(), " "));
  }
  std::vector<std::string> texts;
  texts.reserve(found.size());
  for (const int move : found) texts.push_back(move_text(move));
  throw Error("'{}' is ambiguous: it could be {}", excerpt(text), join(texts, " or "));
}

std::vector<std::string> Board::line_texts(const std::vector<int>& line) const {
  std::vector<std::string> texts;
  const auto board = clone();
  for (const int move : line) {
    texts.push_back(board->move_text(move));
    board->play(move);
  }
  return texts;
}

std::unique_ptr<Board> Board::rewound() const {
  auto board = clone();
  while (board->plies() > 0) board->undo();
  return board;
}

std::string result_text(Outcome outcome, int seats) {
  if (!outcome.finished()) return "*";
  if (outcome.drawn()) return "1/2-1/2";
  std::vector<std::string> figures(seats, "0");
  figures[outcome.winner()] = "1";
  return join(figures, "-");
}

std::string result_text(Outcome outcome, const GameInfo& game) {
  if (game.pdn.points_for_win != 2 || !outcome.finished())
    return result_text(outcome, game.seats());
  return outcome.drawn() ? "1-1" : outcome.won_by(0) ? "2-0" : "0-2";
}

}  // namespace kingmaker

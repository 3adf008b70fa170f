#include "engine/games/draughts/hub_dialect.hpp"

#include <algorithm>

#include "engine/board_of.hpp"
#include "engine/games/draughts/notation.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace kingmaker::draughts {

std::vector<std::string> Dialect::variant_names() const {
  if (variant_->name == kAmerican.name) return {"english", "american"};
  if (variant_->name == kInternational.name) return {"normal", "standard", "international"};
  return {std::string(variant_->name)};
}

/// `place` counts from 1.
int Dialect::square_of_letter(int place) const {
  const int number = variant_->white_starts ? place : variant_->board->squares + 1 - place;
  return numbered_square(*variant_, number).value_or(0);
}

std::string Dialect::position_text(const Board& board) const {
  const Position position = dynamic_cast<const TypedBoard<Position, Move>&>(board).position();
  std::string text = position.mover == 0 ? "W" : "B";
  for (int place = 1; place <= variant_->board->squares; ++place) {
    const Bitboard target = bit(square_of_letter(place));
    const char* letters = (position.kings & target) != 0 ? "WB" : "wb";
    const int seat = (position.pieces_of(0) & target) != 0 ? 0 : 1;
    text += (position.occupied() & target) != 0 ? letters[seat] : 'e';
  }
  return text;
}

std::string Dialect::fen_of(std::string_view text) const {
  const int squares = variant_->board->squares;
  if (std::ssize(text) != squares + 1 || (text[0] != 'W' && text[0] != 'B') ||
      text.find_first_not_of("wWbBe") != std::string_view::npos) {
    throw Error("a position of {} is W or B and {} letters of wWbBe, not '{}'", variant_->name,
                squares, excerpt(text));
  }
  Position position{.mover = static_cast<uint8_t>(text[0] == 'W' ? 0 : 1)};
  for (int place = 1; place <= squares; ++place) {
    const char letter = text[place];
    if (letter == 'e') continue;
    const Bitboard target = bit(square_of_letter(place));
    const int seat = letter == 'w' || letter == 'W' ? 0 : 1;
    (seat == position.mover ? position.own : position.enemy) |= target;
    if (letter == 'W' || letter == 'B') position.kings |= target;
  }
  return draughts::fen_of(*variant_, position);
}

int Dialect::number_in_move(int at) const {
  const Geometry& board = *variant_->board;
  if (!variant_->lettered) return number_of(*variant_, at);
  return (board.row_of(at) * board.size + board.size - 1 - board.column_of(at)) / 2 + 1;
}

/// From, to, and the captured squares in rising order.
std::vector<int64_t> Dialect::numbers_of(const Board& board, int move) const {
  const Move made = dynamic_cast<const TypedBoard<Position, Move>&>(board).move(move);
  std::vector<int64_t> numbers{number_in_move(made.from), number_in_move(made.to)};
  for (const int captured : SetBits(made.captured)) numbers.push_back(number_in_move(captured));
  std::sort(numbers.begin() + 2, numbers.end());
  return numbers;
}

std::string Dialect::move_text(const Board& board, int move) const {
  std::vector<std::string> squares;
  for (const int64_t square : numbers_of(board, move)) squares.push_back(std::to_string(square));
  return join(squares, squares.size() > 2 ? "x" : "-");
}

int Dialect::parse_move(const Board& board, std::string_view text) const {
  std::vector<int64_t> numbers;
  for (const auto item : split(text, text.find('x') == std::string_view::npos ? '-' : 'x'))
    numbers.push_back(to_integer(item).value_or(0));
  if (numbers.size() > 2) std::sort(numbers.begin() + 2, numbers.end());
  for (int move = 0; move < board.move_count(); ++move) {
    if (numbers_of(board, move) == numbers) return move;
  }
  throw Error("'{}' is not a legal move in {}", excerpt(text), board.fen());
}

}  // namespace kingmaker::draughts

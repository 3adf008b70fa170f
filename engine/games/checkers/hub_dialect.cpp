#include "engine/games/checkers/hub_dialect.hpp"

#include <algorithm>

#include "engine/board_of.hpp"
#include "engine/games/checkers/checkers.hpp"
#include "io/error.hpp"

namespace kingmaker::checkers {
namespace {

const Position& position_of(const Board& board) {
  return dynamic_cast<const BoardOf<Checkers>&>(board).position();
}

/// From, to, and the captured squares in rising order.
std::vector<int64_t> numbers_of(const Board& board, int index) {
  Moves moves;
  generate(position_of(board), moves);
  const Move& move = moves[index];
  std::vector<int64_t> numbers{square_of_bit(move.from), square_of_bit(move.to)};
  for (const int captured : SetBits(move.captured)) numbers.push_back(square_of_bit(captured));
  return numbers;
}

class EnglishDialect final : public HubDialect {
 public:
  std::vector<std::string> variant_names() const override { return {"english", "american"}; }

  std::string position_text(const Board& board) const override {
    const Position& position = position_of(board);
    std::string text = position.mover == kBlack ? "W" : "B";
    for (int square = 32; square >= 1; --square) {
      const Bitboard target = bit(bit_of_square(square));
      const bool king = (position.kings & target) != 0;
      if ((position.pieces_of(kBlack) & target) != 0) {
        text += king ? 'W' : 'w';
      } else if ((position.pieces_of(kWhite) & target) != 0) {
        text += king ? 'B' : 'b';
      } else {
        text += 'e';
      }
    }
    return text;
  }

  std::string fen_of(std::string_view text) const override {
    if (text.size() != 33 || (text[0] != 'W' && text[0] != 'B') ||
        text.find_first_not_of("wWbBe") != std::string_view::npos) {
      throw Error("a position of English checkers is W or B and 32 letters of wWbBe, not '{}'",
                  excerpt(text));
    }
    Position position{.mover = text[0] == 'W' ? kBlack : kWhite};
    for (int square = 1; square <= 32; ++square) {
      const char letter = text[33 - square];
      if (letter == 'e') continue;
      const Bitboard target = bit(bit_of_square(square));
      const int side = letter == 'w' || letter == 'W' ? kBlack : kWhite;
      (side == position.mover ? position.own : position.enemy) |= target;
      if (letter == 'W' || letter == 'B') position.kings |= target;
    }
    return checkers::fen_of(position);
  }

  std::string move_text(const Board& board, int move) const override {
    std::vector<std::string> squares;
    for (const int64_t square : numbers_of(board, move)) squares.push_back(std::to_string(square));
    return join(squares, squares.size() > 2 ? "x" : "-");
  }

  int parse_move(const Board& board, std::string_view text) const override {
    std::vector<int64_t> numbers;
    for (const auto item : split(text, text.find('x') == std::string_view::npos ? '-' : 'x')) {
      numbers.push_back(to_integer(item).value_or(0));
    }
    if (numbers.size() > 2) std::sort(numbers.begin() + 2, numbers.end());
    for (int move = 0; move < board.move_count(); ++move) {
      if (numbers_of(board, move) == numbers) return move;
    }
    throw Error("'{}' is not a legal move in {}", excerpt(text), board.fen());
  }
};

}  // namespace

const HubDialect& english_hub_dialect() {
  static const EnglishDialect dialect;
  return dialect;
}

}  // namespace kingmaker::checkers

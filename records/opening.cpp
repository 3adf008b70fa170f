#include "records/opening.hpp"

namespace kingmaker {

std::unique_ptr<Board> Opening::board(const Rules& rules) const {
  auto board = rules.board(fen);
  for (const int move : moves) board->play(move);
  return board;
}

}  // namespace kingmaker

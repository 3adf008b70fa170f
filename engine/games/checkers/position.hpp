// American checkers, with a move generator of its own that is faster than the family's.
//
// Black starts on squares 1-12 and moves first; White starts on 21-32. A man steps or jumps
// diagonally forward, a king in all four directions. Capture is compulsory: the mover picks any
// capture but must finish it, and jumps no piece twice. A man that reaches the far row is crowned,
// which ends the move. A player with no move loses. The third occurrence of a position is a draw,
// and so are 80 plies without a capture or a move of a man.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "engine/bits.hpp"
#include "engine/fixed_list.hpp"
#include "engine/games/draughts/position.hpp"

namespace kingmaker::checkers {

/// One bit for each square, with an unused bit after every eight, so that each diagonal step is
/// a shift by 4 or 5 and a step off the side lands on no square.
using Bitboard = uint64_t;

constexpr int kBlack = 0;
constexpr int kWhite = 1;
constexpr int kQuietPlyLimit = 80;

constexpr Bitboard kSquares = 0x7fbfdfeffULL;
constexpr std::array<Bitboard, 2> kCrowningRow{0xfULL << 31, 0xfULL};
/// The first two lead towards White's side of the board.
constexpr std::array<int, 4> kDirections{4, 5, -4, -5};

/// The bit of a square numbered 1 to 32, and back.
constexpr int bit_of_square(int square) { return square - 1 + (square - 1) / 8; }
constexpr int square_of_bit(int index) { return index - index / 9 + 1; }
constexpr int row_of_square(int square) { return (square - 1) / 4; }
/// Counted from the left with Black at the top.
constexpr int column_of_square(int square) {
  return 2 * ((square - 1) % 4) + 1 - row_of_square(square) % 2;
}

constexpr Bitboard shifted(Bitboard board, int steps) {
  return steps > 0 ? board << steps : board >> -steps;
}

/// Drops the unused bits: square n becomes bit n - 1.
constexpr uint32_t packed(Bitboard board) {
  return static_cast<uint32_t>((board & 0xff) | ((board >> 1) & 0xff00) |
                               ((board >> 2) & 0xff0000) | ((board >> 3) & 0xff000000));
}

constexpr Bitboard unpacked(uint32_t squares) {
  const Bitboard board = squares;
  return (board & 0xff) | ((board & 0xff00) << 1) | ((board & 0xff0000) << 2) |
         ((board & 0xff000000) << 3);
}

/// Turns two packed boards, held in one word, round by half a turn.
constexpr uint64_t turned(uint64_t boards) {
  boards = std::rotl(__builtin_bswap64(boards), 32);
  boards = ((boards >> 4) & 0x0f0f0f0f0f0f0f0fULL) | ((boards & 0x0f0f0f0f0f0f0f0fULL) << 4);
  boards = ((boards >> 2) & 0x3333333333333333ULL) | ((boards & 0x3333333333333333ULL) << 2);
  return ((boards >> 1) & 0x5555555555555555ULL) | ((boards & 0x5555555555555555ULL) << 1);
}

struct Move {
  Bitboard captured;
  uint32_t route;  ///< Indices into kDirections, two bits for each step, the first lowest.
  uint8_t from;
  uint8_t to;
};

/// Jumps move on four separate lattices of nine edges each, which keeps far below this.
constexpr int kMoveCapacity = 128;
using Moves = FixedList<Move, kMoveCapacity>;

struct Position {
  Bitboard own = 0;  ///< The mover's pieces.
  Bitboard enemy = 0;
  Bitboard kings = 0;
  int mover = kBlack;
  int quiet_plies = 0;

  Bitboard pieces_of(int side) const { return side == mover ? own : enemy; }
  Bitboard empty() const { return kSquares & ~(own | enemy); }

  /// The mover's pieces that may go in a direction.
  Bitboard heading(int direction) const {
    return own & ((direction >> 1) == mover ? kSquares : kings);
  }

  Bitboard steppers(int direction) const {
    return heading(direction) & shifted(empty(), -kDirections[direction]);
  }

  int step_count() const {
    return std::popcount(steppers(0)) + std::popcount(steppers(1)) + std::popcount(steppers(2)) +
           std::popcount(steppers(3));
  }

  Bitboard jumpers(int direction) const {
    const int back = -kDirections[direction];
    return heading(direction) & shifted(enemy & shifted(empty(), back), back);
  }

  Bitboard jumpers() const { return jumpers(0) | jumpers(1) | jumpers(2) | jumpers(3); }

  /// A side's men in the low half and its kings in the high, packed, and turned round if need be
  /// so that the mover's men move up the numbers.
  uint64_t planes(Bitboard side) const {
    const uint64_t both = packed(side & ~kings) | uint64_t{packed(side & kings)} << 32;
    return mover == kBlack ? both : turned(both);
  }

  /// The same board with the other side to move.
  Position passed() const { return {enemy, own, kings, 1 - mover, 0}; }

  Position after(const Move& move) const {
    const Bitboard from = bit(move.from);
    const Bitboard to = bit(move.to);
    const bool king = (kings & from) != 0;
    const Bitboard crown = to & (king ? kSquares : kCrowningRow[mover]);
    return {enemy ^ move.captured, own ^ from ^ to, (kings & ~(from | move.captured)) | crown,
            1 - mover, king && move.captured == 0 ? quiet_plies + 1 : 0};
  }

  bool operator==(const Position&) const = default;
};

/// The same in the types of the draughts family, whose notation and tables checkers shares.
inline draughts::Position general(const Position& position) {
  return {position.own, position.enemy, position.kings, static_cast<uint8_t>(position.mover),
          static_cast<uint8_t>(std::min<int>(position.quiet_plies, UINT8_MAX))};
}
inline draughts::Move general(const Move& move) {
  return {move.captured, move.route, move.from, move.to};
}

/// Appends every complete jump by the pieces in `jumpers`.
void generate_jumps(const Position& position, Bitboard jumpers, Moves& moves);

inline void generate(const Position& position, Moves& moves) {
  if (const Bitboard jumpers = position.jumpers()) return generate_jumps(position, jumpers, moves);
#pragma GCC unroll 4
  for (int direction = 0; direction < 4; ++direction) {
    for (const int from : SetBits(position.steppers(direction))) {
      moves.push_back({0, static_cast<uint32_t>(direction), static_cast<uint8_t>(from),
                       static_cast<uint8_t>(from + kDirections[direction])});
    }
  }
}

inline int count_moves(const Position& position) {
  if (const Bitboard jumpers = position.jumpers()) {
    Moves moves;
    generate_jumps(position, jumpers, moves);
    return moves.size();
  }
  return position.step_count();
}

}  // namespace kingmaker::checkers

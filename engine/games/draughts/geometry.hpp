// The dark squares of a draughts board, as bits. Whatever a game calls its squares and colours,
// seat 0 starts on the low bits and its men move up.
#pragma once

#include <array>
#include <cstdint>

#include "engine/bits.hpp"

namespace kingmaker::draughts {

/// One bit for each square, with an unused bit after every two rows, so that each diagonal step is
/// the same shift everywhere and a step off the side lands on no square.
using Bitboard = uint64_t;

/// The ten highest bits are no squares, so a rotation serves for both directions.
constexpr Bitboard stepped(Bitboard board, int step) { return std::rotl(board, step); }

constexpr uint64_t reversed(uint64_t bits) {
  bits = __builtin_bswap64(bits);
  bits = ((bits >> 4) & 0x0f0f0f0f0f0f0f0fULL) | ((bits & 0x0f0f0f0f0f0f0f0fULL) << 4);
  bits = ((bits >> 2) & 0x3333333333333333ULL) | ((bits & 0x3333333333333333ULL) << 2);
  return ((bits >> 1) & 0x5555555555555555ULL) | ((bits & 0x5555555555555555ULL) << 1);
}

struct Geometry {
  static constexpr int kMostRows = 10;

  constexpr explicit Geometry(int side)
      : size(side),
        squares(side * side / 2),
        steps{side / 2, side / 2 + 1, -side / 2, -side / 2 - 1} {
    for (int index = 0; index < squares; ++index) {
      const int at = bit_of(index);
      index_of[at] = static_cast<uint8_t>(index);
      all |= bit(at);
      rows[row_of(at)] |= bit(at);
      columns[column_of(at)] |= bit(at);
      if (row_of(at) + column_of(at) == size - 1) long_diagonal |= bit(at);
    }
  }

  /// Squares are indexed from 0, row by row.
  constexpr int bit_of(int index) const { return index + index / size; }
  constexpr int row_of(int at) const { return 2 * index_of[at] / size; }
  /// Counted from the left with seat 0 at the top.
  constexpr int column_of(int at) const { return 2 * index_of[at] % size + 1 - row_of(at) % 2; }

  constexpr int men_a_side() const { return (squares - size) / 2; }
  /// The row that is so many steps short of where a seat's men are crowned.
  constexpr Bitboard far_row(int seat, int short_of = 0) const {
    return rows[seat == 0 ? size - 1 - short_of : short_of];
  }

  /// Turned round by half a turn.
  constexpr Bitboard turned(Bitboard board) const {
    return reversed(board) >> std::countl_zero(all);
  }

  /// Drops the unused bits, so that a square's bit is its index.
  constexpr uint64_t packed(Bitboard board) const {
    uint64_t dense = 0;
#pragma GCC unroll 5
    for (int pair = 0; pair < size / 2; ++pair)
      dense |= (board >> pair) & ((bit(size) - 1) << (pair * size));
    return dense;
  }

  int size;
  int squares;
  std::array<int, 4> steps;  ///< By direction. Those of a seat's men are 2 x seat and the next.
  Bitboard all = 0;
  Bitboard long_diagonal = 0;
  std::array<Bitboard, kMostRows> rows{};
  std::array<Bitboard, kMostRows> columns{};
  std::array<uint8_t, 64> index_of{};
};

template <int Size>
inline constexpr Geometry kBoard(Size);

}  // namespace kingmaker::draughts

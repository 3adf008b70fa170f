// The move generator of the family. The rules are read at run time, so that the searches are
// compiled once for all its games, and only the size of the board is compiled in.
#pragma once

#include "engine/fixed_list.hpp"
#include "engine/games/draughts/countdowns.hpp"

namespace kingmaker::draughts {

/// An empty square is reached from four sides at most, which keeps the steps well below this.
constexpr int kMoveCapacity = 256;
using Moves = FixedList<Move, kMoveCapacity>;

/// Appends the legal moves to an empty list.
void generate(const Variant& variant, const Position& position, Moves& moves);
int count_moves(const Variant& variant, const Position& position);
bool can_capture(const Variant& variant, const Position& position);

inline bool crowns(const Variant& variant, const Position& position, const Move& move) {
  // A man can jump a piece on the last row but one only by landing on the last.
  const Bitboard passed = variant.crowns_in_passing ? move.captured : 0;
  return (position.kings & bit(move.from)) == 0 &&
         ((bit(move.to) & variant.board->far_row(position.mover)) |
          (passed & variant.board->far_row(position.mover, 1))) != 0;
}

inline Position after(const Variant& variant, const Position& position, const Move& move) {
  const Bitboard from = bit(move.from);
  const Bitboard to = bit(move.to);
  const bool king = (position.kings & from) != 0;
  const Bitboard crown = king || crowns(variant, position, move) ? to : 0;
  Position next{position.enemy ^ move.captured, position.own ^ from ^ to,
                (position.kings & ~(from | move.captured)) | crown,
                static_cast<uint8_t>(1 - position.mover),
                king && move.captured == 0 ? one_more(position.quiet_plies) : uint8_t{0}};
  if (variant.countdowns[0].kind != Countdown::kUnused && is_counted_ending(position))
    count_on(variant, position, next);
  return next;
}

}  // namespace kingmaker::draughts

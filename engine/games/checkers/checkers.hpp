// American checkers, with a move generator of its own that is faster than the family's.
//
// Black starts on squares 1-12 and moves first; White starts on 21-32. A man steps or jumps
// diagonally forward, a king in all four directions. Capture is compulsory: the mover picks any
// capture but must finish it, and jumps no piece twice. A man that reaches the far row is crowned,
// which ends the move. A player with no move loses. The third occurrence of a position is a draw,
// and so are 80 plies without a capture or a move of a man.
#pragma once

#include "engine/games/draughts/draughts.hpp"

namespace kingmaker::draughts {

/// What it does not hide of its family's members, such as the notation, it shares. Its moves come
/// in another order, on which the ladder and stored games rest.
class Checkers : public Draughts {
 public:
  /// Jumps move on four separate lattices of nine edges each, which keeps far below this.
  static constexpr int kMoveCapacity = 128;
  using Moves = FixedList<Move, kMoveCapacity>;

  Checkers() : Draughts(kAmerican) {}

  GameInfo info() const;

  static void generate(const Position& position, Moves& moves) {
    if (const Bitboard takers = jumpers(position)) return generate_jumps(position, takers, moves);
#pragma GCC unroll 4
    for (int direction = 0; direction < 4; ++direction) {
      for (const int from : SetBits(steppers(position, direction))) {
        moves.push_back({0, static_cast<uint32_t>(direction), static_cast<uint8_t>(from),
                         static_cast<uint8_t>(from + kShape.steps[direction])});
      }
    }
  }

  static int count_moves(const Position& position) {
    const Bitboard takers = jumpers(position);
    if (takers == 0) return count_steps(position);
    Moves moves;
    generate_jumps(position, takers, moves);
    return moves.size();
  }

  static Position after(const Position& position, const Move& move) {
    return draughts::after(kAmerican, position, move);
  }

  static Outcome outcome(const Position& position, bool has_move) {
    if (!has_move) return Outcome::win_for(1 - position.mover);
    if (position.enemy == 0) return Outcome::win_for(position.mover);  // only in a set-up position
    return position.quiet_plies >= kAmerican.quiet_limit ? Outcome::draw() : Outcome();
  }

  static uint64_t key(const Position& position) {
    return scramble(scramble(position.own * 0x9e3779b97f4a7c15ULL + position.enemy) +
                    (position.kings << 1) + position.mover);
  }

  static int score(const Position& position, int seat) {
    return seat == 0 ? evaluate(position) : -evaluate(position);
  }

  static bool must_capture(const Position& position) { return jumpers(position) != 0; }
  static bool threatened(const Position& position) { return must_capture(position.passed()); }

  static int promise(const Position& position, const Move& move) {
    if (move.captured != 0) return std::popcount(move.captured);
    return crowns(kAmerican, position, move) ? 1 : 0;
  }

 private:
  static constexpr const Geometry& kShape = kBoard<8>;

  static Bitboard vacant(const Position& position) { return kShape.all & ~position.occupied(); }
  /// The mover's pieces that may go in a direction.
  static Bitboard heading(const Position& position, int direction) {
    return position.own & ((direction >> 1) == position.mover ? kShape.all : position.kings);
  }
  static Bitboard steppers(const Position& position, int direction) {
    return heading(position, direction) & stepped(vacant(position), -kShape.steps[direction]);
  }

  static int count_steps(const Position& position) {
    int steps = 0;
#pragma GCC unroll 4
    for (int direction = 0; direction < 4; ++direction)
      steps += std::popcount(steppers(position, direction));
    return steps;
  }

  static Bitboard jumpers(const Position& position) {
    Bitboard found = 0;
#pragma GCC unroll 4
    for (int direction = 0; direction < 4; ++direction) {
      const int back = -kShape.steps[direction];
      found |= heading(position, direction) &
               stepped(position.enemy & stepped(vacant(position), back), back);
    }
    return found;
  }

  /// Appends every complete jump by the pieces in `takers`.
  static void generate_jumps(const Position& position, Bitboard takers, Moves& moves);
  /// The baseline's opinion of a quiet position, for Black, with 100 for a man.
  static int evaluate(const Position& position);
};

}  // namespace kingmaker::draughts

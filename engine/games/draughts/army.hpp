// What the baseline of the family counts in a position. weights.hpp says what each thing is worth.
#pragma once

#include <cstdlib>

#include "engine/games/draughts/variant.hpp"

namespace kingmaker::draughts {

enum Term : uint8_t {
  kKing,
  kFirstKing,
  kKingOnLongDiagonal,
  kKingInCentre,
  kKingOnRim,
  kKingAfar,  ///< For each step beyond two between the enemy and a king that should close in.
  kToMove,
  kLean,  ///< How far the men are from an even spread over the two wings.
  kPair,  ///< Men in a line cover each other, and three of them can start an exchange.
  kTriple,
  kAbreast,
  kLoneMan,
  kLoneOutpost,  ///< A man in the enemy's half with none of its own behind it.
  kHole,         ///< An empty square between two men of a line.
  kStep,
  kSafeStep,   ///< One after which the man is not simply taken from the front.
  kFewSteps,   ///< For each safe step fewer than three.
  kFrozenMan,  ///< It has no safe step.
  kContact,    ///< A man with an enemy just ahead.
  kRunaway,    ///< The nearest man with a free way to the far row: this and the next two, by steps.
  kMan = kRunaway + 3,  ///< This and all that follow, by the index of its square.
};

/// One side, on a board that is turned so that its men move up.
template <int Size>
class Army {
 public:
  Army(const Variant& variant, Bitboard own, Bitboard enemy, Bitboard kings)
      : flying_(variant.kings_fly),
        men_(own & ~kings),
        kings_(own & kings),
        enemy_(enemy),
        enemy_men_(enemy & ~kings),
        empty_(kShape.all & ~(own | enemy)) {}

  int count() const { return std::popcount(men_ | kings_); }
  int kings() const { return std::popcount(kings_); }

  /// Calls `add(term, times)` for every term but kToMove.
  void tally(auto&& add) const {
    int lean = 0;
    for (Bitboard left = men_; left != 0; left &= left - 1) {
      const int at = std::countr_zero(left);
      add(kMan + kShape.index_of[at], 1);
      lean += kOffCentre[at];
    }
    add(kLean, std::abs(lean));
    tally_formation(add);
    tally_steps(add);
    tally_runaway(add);
    if (kings_ != 0) tally_kings(add);
  }

 private:
  static constexpr const Geometry& kShape = kBoard<Size>;
  static constexpr int kLeft = kShape.steps[0];
  static constexpr int kRight = kShape.steps[1];
  static constexpr Bitboard kRim =
      kShape.columns[0] | kShape.columns[Size - 1] | kShape.rows[0] | kShape.rows[Size - 1];
  static constexpr Bitboard kFarHalf = kShape.all & ~(bit(kShape.bit_of(kShape.squares / 2)) - 1);
  static constexpr std::array<int, 64> kOffCentre = [] {
    std::array<int, 64> halves{};
    for (int at = 0; at < 64; ++at) halves[at] = 2 * kShape.column_of(at) + 1 - Size;
    return halves;
  }();

  static constexpr Bitboard ahead(Bitboard squares) {
    return (squares << kLeft | squares << kRight) & kShape.all;
  }
  static constexpr Bitboard behind(Bitboard squares) {
    return (squares >> kLeft | squares >> kRight) & kShape.all;
  }

  void tally_formation(auto& add) const {
    const Bitboard left = men_ & men_ << kLeft;
    const Bitboard right = men_ & men_ << kRight;
    add(kPair, std::popcount(left) + std::popcount(right));
    add(kTriple, std::popcount(left & left << kLeft) + std::popcount(right & right << kRight));
    add(kAbreast, std::popcount(men_ << kLeft & men_ << kRight & kShape.all));
    add(kLoneMan, std::popcount(men_ & ~(ahead(men_) | behind(men_))));
    add(kLoneOutpost, std::popcount(men_ & kFarHalf & ~kRim & ~ahead(men_)));
    add(kHole, std::popcount(
                   empty_ & ((men_ << kLeft & men_ >> kLeft) | (men_ << kRight & men_ >> kRight))));
    add(kContact, std::popcount(men_ & behind(enemy_)));
  }

  void tally_steps(auto& add) const {
    const Bitboard left = men_ << kLeft & empty_;
    const Bitboard right = men_ << kRight & empty_;
    const Bitboard safe_left = left & ~(enemy_ >> kLeft | (enemy_ >> kRight & empty_ << kRight));
    const Bitboard safe_right = right & ~(enemy_ >> kRight | (enemy_ >> kLeft & empty_ << kLeft));
    const int safe = std::popcount(safe_left) + std::popcount(safe_right);
    add(kStep, std::popcount(left) + std::popcount(right));
    add(kSafeStep, safe);
    add(kFewSteps, kings_ == 0 && safe < 3 ? 3 - safe : 0);
    add(kFrozenMan, std::popcount(men_ & ~(safe_left >> kLeft | safe_right >> kRight)));
  }

  /// The way passes no square that the enemy is next to.
  void tally_runaway(auto& add) const {
    if (flying_ && (kings_ != 0 || enemy_ != enemy_men_)) return;
    const Bitboard open = empty_ & ~(behind(enemy_) & ~kRim);
    Bitboard way = kShape.rows[Size - 1] & empty_;
    for (int steps = 0; steps < kMan - kRunaway; ++steps) {
      way = behind(way);
      if ((way & men_) != 0) return add(kRunaway + steps, 1);
      way &= open & ~behind(behind(enemy_men_));
    }
  }

  void tally_kings(auto& add) const {
    add(kKing, kings());
    add(kFirstKing, 1);
    add(kKingOnLongDiagonal, (kings_ & kShape.long_diagonal) != 0 ? 1 : 0);
    add(kKingInCentre, std::popcount(kings_ & ~(kRim | ahead(kRim) | behind(kRim))));
    add(kKingOnRim, std::popcount(kings_ & kRim));
    if (flying_ || count() <= std::popcount(enemy_) || count() > 5) return;
    Bitboard near = enemy_;
    for (int steps = 1; steps < Size; ++steps) {
      near |= ahead(near) | behind(near);
      if (steps >= 2) add(kKingAfar, std::popcount(kings_ & ~near));
    }
  }

  bool flying_;
  Bitboard men_;
  Bitboard kings_;
  Bitboard enemy_;
  Bitboard enemy_men_;
  Bitboard empty_;
};

}  // namespace kingmaker::draughts

#include "engine/games/draughts/evaluation.hpp"

#include <algorithm>
#include <cstdlib>

namespace kingmaker::draughts {
namespace {

/// One side's prospects, on a board that is turned so that its men move up.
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

  /// The first flying king decides a game far more often than the second.
  int material() const {
    const int crowned = flying_ ? 200 * kings() + (kings_ != 0 ? 70 : 0) : 165 * kings();
    return 100 * std::popcount(men_) + crowned;
  }

  int prospects() const {
    return placement() + formation() + 3 * safe_steps() + runaways() +
           (kings_ != 0 ? placement_of_kings() : 0);
  }

 private:
  static constexpr const Geometry& kShape = kBoard<Size>;
  static constexpr int kLeft = kShape.steps[0];
  static constexpr int kRight = kShape.steps[1];
  static constexpr Bitboard kSides = kShape.columns[0] | kShape.columns[Size - 1];
  static constexpr Bitboard kRim = kSides | kShape.rows[0] | kShape.rows[Size - 1];

  static constexpr Bitboard centre(int margin) {
    Bitboard rows = 0;
    Bitboard columns = 0;
    for (int line = margin; line < Size - margin; ++line) {
      rows |= kShape.rows[line];
      columns |= kShape.columns[line];
    }
    return rows & columns;
  }

  static constexpr Bitboard ahead(Bitboard squares) {
    return (squares << kLeft | squares << kRight) & kShape.all;
  }
  static constexpr Bitboard behind(Bitboard squares) {
    return (squares >> kLeft | squares >> kRight) & kShape.all;
  }

  int placement() const {
    constexpr Bitboard kOuter = centre(2);
    constexpr Bitboard kInner = centre(3);
    constexpr Bitboard kGuards = kShape.rows[0] & ~kShape.long_diagonal;
    constexpr Bitboard kMiddleGuards = kGuards & kOuter >> (kLeft + kRight);
    int advancement = 0;
    int lean = 0;
#pragma GCC unroll 10
    for (int line = 0; line < Size; ++line) {
      advancement += line * std::popcount(men_ & kShape.rows[line]);
      lean += (2 * line + 1 - Size) * std::popcount(men_ & kShape.columns[line]);
    }
    const int start = kShape.men_a_side();
    const int pieces = count() + std::popcount(enemy_);
    // The back row matters while there are men to keep from being crowned.
    const int guard = 6 * std::popcount(men_ & kGuards) + 5 * std::popcount(men_ & kMiddleGuards);
    return 3 * std::popcount(men_ & kOuter) + 3 * std::popcount(men_ & kInner) -
           3 * std::popcount(men_ & kSides) - std::abs(lean) +
           guard * std::min(std::popcount(enemy_men_), start / 2) / (start / 2) +
           // Early on, men that have not advanced are waiting moves in hand. Late, they are far
           // from being kings.
           advancement * (3 * start / 2 - pieces) * 3 / start;
  }

  /// Men in a line cover each other, and three of them can start an exchange.
  int formation() const {
    const Bitboard left = men_ & men_ << kLeft;
    const Bitboard right = men_ & men_ << kRight;
    const Bitboard alone = men_ & ~(ahead(men_) | behind(men_));
    return std::popcount(left) + std::popcount(right) +
           2 * (std::popcount(left & left << kLeft) + std::popcount(right & right << kRight)) -
           4 * std::popcount(alone);
  }

  /// The steps of men after which they are not simply taken from the front.
  int safe_steps() const {
    const Bitboard left =
        men_ << kLeft & empty_ & ~(enemy_ >> kLeft | (enemy_ >> kRight & empty_ << kRight));
    const Bitboard right =
        men_ << kRight & empty_ & ~(enemy_ >> kRight | (enemy_ >> kLeft & empty_ << kLeft));
    return std::popcount(left) + std::popcount(right);
  }

  /// The nearest man with a free way to the far row, past no square that the enemy is next to.
  int runaways() const {
    if (flying_ && enemy_ != enemy_men_) return 0;
    const Bitboard open = empty_ & ~(behind(enemy_) & ~kRim);
    Bitboard way = kShape.rows[Size - 1] & empty_;
    for (int steps = 1; steps <= 3; ++steps) {
      way = behind(way);
      if ((way & men_) != 0) return (flying_ && kings_ == 0 ? 120 : 45) / steps;
      way &= open & ~behind(behind(enemy_men_));
    }
    return 0;
  }

  int placement_of_kings() const {
    if (flying_) return (kings_ & kShape.long_diagonal) != 0 ? 20 : 0;
    constexpr Bitboard kCentre = centre(2);
    int score = 6 * std::popcount(kings_ & kCentre) - 5 * std::popcount(kings_ & kRim);
    if (count() <= std::popcount(enemy_) || count() > 5) return score;
    // The kings of the side that is ahead close in.
    Bitboard near = enemy_;
    for (int steps = 1; steps < Size; ++steps) {
      near |= ahead(near) | behind(near);
      if (steps >= 2) score -= 3 * std::popcount(kings_ & ~near);
    }
    return score;
  }

  bool flying_;
  Bitboard men_;
  Bitboard kings_;
  Bitboard enemy_;
  Bitboard enemy_men_;
  Bitboard empty_;
};

template <int Size>
int evaluate_on(const Variant& variant, const Position& position) {
  constexpr const Geometry& kShape = kBoard<Size>;
  const Army<Size> first(variant, position.pieces_of(0), position.pieces_of(1), position.kings);
  const Army<Size> second(variant, kShape.turned(position.pieces_of(1)),
                          kShape.turned(position.pieces_of(0)), kShape.turned(position.kings));
  const int lead = first.material() - second.material();
  // A lead is worth more the less is left, which makes the side that is ahead trade down.
  const int score = lead + 200 * lead / (first.material() + second.material()) + first.prospects() -
                    second.prospects();
  const Army<Size>& leader = score > 0 ? first : second;
  const Army<Size>& trailer = score > 0 ? second : first;
  if (!variant.kings_fly || trailer.kings() == 0) return score;
  // It takes three pieces to catch a flying king on the small board, and four on the large.
  return score / (leader.count() < Size / 2 - 1 ? 8 : leader.count() - trailer.count() < 3 ? 2 : 1);
}

}  // namespace

int evaluate(const Variant& variant, const Position& position) {
  return variant.board->size == 10 ? evaluate_on<10>(variant, position)
                                   : evaluate_on<8>(variant, position);
}

}  // namespace kingmaker::draughts

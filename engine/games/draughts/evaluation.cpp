#include "engine/games/draughts/evaluation.hpp"

#include <cstdlib>

#include "engine/games/draughts/variant.hpp"

namespace kingmaker::draughts {
namespace {

// What the baseline of the family counts in a position. weights.hpp says what each thing is worth.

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

// What the terms of army.hpp are worth to the baseline, in 400ths of a man. docs/draughts.md says
// how they were fitted. Ratings rest on them, so they never change.

/// A term's worth moves from the one to the other as the pieces leave the board.
struct Weight {
  int16_t full;
  int16_t bare;
};

/// After the named terms come the men, a row to a line. None stands on the far row.
using Weights = std::array<Weight, kMan + kBoard<10>.squares>;

// clang-format off
/// International draughts.
inline constexpr Weights kLargeBoard{{
    {591, 344}, {377, 741}, {47, 123}, {-151, -51}, {112, -76}, {0, 0},
    {1, 60}, {4, -13}, {-80, 181}, {-11, 27}, {-17, 53}, {-3, -21}, {-91, 54}, {-14, 24},
    {-62, 64}, {2, 95}, {22, -230}, {12, -14}, {92, 111}, {374, 248}, {13, 355}, {-19, 294},
    {518, 79}, {561, -31}, {585, 67}, {540, 43}, {489, 105},
    {490, 145}, {593, -96}, {635, -87}, {593, -59}, {569, -93},
    {571, -62}, {607, -71}, {627, -57}, {591, -78}, {480, 183},
    {495, 167}, {574, -56}, {604, -30}, {597, -52}, {563, -69},
    {534, 7}, {538, 26}, {566, 19}, {527, -16}, {482, 183},
    {485, 206}, {493, 71}, {380, 62}, {380, 72}, {493, 36},
    {485, 47}, {258, 160}, {299, 79}, {314, 154}, {483, 195},
    {463, 285}, {260, 323}, {327, 194}, {162, 359}, {634, 239},
    {497, 600}, {258, 577}, {335, 573}, {308, 602}, {485, 507},
}};

/// Flying kings on 64 squares.
inline constexpr Weights kSmallBoard{{
    {660, 171}, {431, 529}, {63, 123}, {-119, -59}, {52, -18}, {0, 0},
    {11, 50}, {4, -14}, {-43, 92}, {-18, 54}, {-27, 77}, {-4, -57}, {-46, 49}, {-23, 21},
    {-30, 12}, {12, 119}, {3, -159}, {17, -12}, {81, 74}, {421, 141}, {68, 247}, {-33, 201},
    {594, 36}, {657, -26}, {581, 23}, {488, 93},
    {528, 100}, {617, -81}, {616, -59}, {538, -66},
    {567, -69}, {612, -39}, {564, -18}, {485, 166},
    {520, 147}, {537, 36}, {520, 63}, {516, -11},
    {503, -5}, {394, 47}, {488, 89}, {498, 164},
    {498, 210}, {460, 192}, {244, 240}, {461, 169},
    {420, 441}, {196, 490}, {322, 450}, {390, 461},
}};

/// Italian draughts.
inline constexpr Weights kShortKings{{
    {68, 810}, {784, -153}, {-29, -23}, {-133, 91}, {-102, 31}, {-16, -16},
    {15, 19}, {-10, 3}, {85, -53}, {-8, 40}, {22, 26}, {-41, 15}, {-2, 2}, {44, -63},
    {12, -46}, {56, 42}, {51, -169}, {-15, -1}, {53, -80}, {234, 198}, {71, 77}, {-9, 58},
    {307, 371}, {388, 354}, {319, 410}, {323, 293},
    {259, 415}, {261, 295}, {277, 309}, {184, 365},
    {179, 394}, {253, 311}, {170, 362}, {250, 440},
    {228, 494}, {128, 437}, {173, 418}, {110, 489},
    {61, 546}, {69, 530}, {98, 536}, {254, 457},
    {299, 393}, {154, 533}, {160, 559}, {116, 543},
    {231, 363}, {137, 442}, {150, 410}, {245, 405},
}};
// clang-format on

template <int Size>
int evaluate_on(const Variant& variant, const Position& position, const Weights& weights) {
  constexpr const Geometry& kShape = kBoard<Size>;
  constexpr int kFull = 2 * kShape.men_a_side();
  const Army<Size> first(variant, position.pieces_of(0), position.pieces_of(1), position.kings);
  const Army<Size> second(variant, kShape.turned(position.pieces_of(1)),
                          kShape.turned(position.pieces_of(0)), kShape.turned(position.kings));
  int full = 0;
  int bare = 0;
  const auto add = [&](int term, int times) {
    full += weights[term].full * times;
    bare += weights[term].bare * times;
  };
  add(kToMove, position.mover == 0 ? 1 : -1);
  first.tally(add);
  second.tally([&](int term, int times) { add(term, -times); });
  const int pieces = first.count() + second.count();
  const int score = (full * pieces + bare * (kFull - pieces)) / (4 * kFull);

  const Army<Size>& leader = score > 0 ? first : second;
  const Army<Size>& trailer = score > 0 ? second : first;
  if (!variant.kings_fly || trailer.kings() == 0) return score;
  // It takes three pieces to catch a flying king on the small board, and four on the large.
  return score / (leader.count() < Size / 2 - 1 ? 8 : leader.count() - trailer.count() < 3 ? 2 : 1);
}

}  // namespace

int evaluate(const Variant& variant, const Position& position) {
  if (variant.board->size == 10) return evaluate_on<10>(variant, position, kLargeBoard);
  return evaluate_on<8>(variant, position, variant.kings_fly ? kSmallBoard : kShortKings);
}

Outcome referees_call(const Variant& variant, const Position& position) {
  const auto count = [&](Bitboard side) {
    return 2 * std::popcount(side) +
           (variant.kings_fly ? 4 : 1) * std::popcount(side & position.kings);
  };
  const int lead = count(position.own) - count(position.enemy);
  if (lead == 0) return Outcome::draw();
  return Outcome::win_for(lead > 0 ? position.mover : 1 - position.mover);
}

}  // namespace kingmaker::draughts

#include "engine/games/draughts/evaluation.hpp"

#include "engine/games/draughts/weights.hpp"

namespace kingmaker::draughts {
namespace {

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

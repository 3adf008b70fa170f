#include "engine/games/draughts/countdowns.hpp"

#include <algorithm>

namespace kingmaker::draughts {
namespace {

bool applies(const Countdown& rule, const Geometry& board, const Position& position) {
  if (rule.kind == Countdown::kUnused || !position.both_have_kings()) return false;
  const auto in_range = [&](Bitboard pieces) {
    return std::popcount(pieces) >= rule.least_pieces && std::popcount(pieces) <= rule.most_pieces;
  };
  if (rule.kind == Countdown::kBalance) return in_range(position.occupied());
  const Bitboard lone = std::has_single_bit(position.own) ? position.own : position.enemy;
  const Bitboard hunters = position.occupied() ^ lone;
  return std::has_single_bit(lone) && in_range(hunters) &&
         std::popcount(hunters & position.kings) >= rule.least_kings &&
         (rule.kind == Countdown::kLoneKing || (position.occupied() & board.long_diagonal) == lone);
}

}  // namespace

void count_on(const Variant& variant, const Position& before, Position& next) {
  const bool same_balance = std::popcount(before.occupied()) == std::popcount(next.occupied()) &&
                            std::popcount(before.kings) == std::popcount(next.kings);
  for (int index = 0; index < kMostCountdowns; ++index) {
    const Countdown& rule = variant.countdowns[index];
    const bool runs = (same_balance || rule.kind != Countdown::kBalance) &&
                      applies(rule, *variant.board, next) && applies(rule, *variant.board, before);
    next.counted[index] = runs ? one_more(before.counted[index]) : 0;
  }
}

ByCount plies_left(const Variant& variant, const Position& position) {
  ByCount left;
  left.fill(kUncounted);
  left[0] = std::max(variant.quiet_limit - position.quiet_plies, 0);
  if (!is_counted_ending(position)) return left;
  for (int index = 0; index < kMostCountdowns; ++index) {
    const Countdown& rule = variant.countdowns[index];
    if (!applies(rule, *variant.board, position)) continue;
    int plies = 2 * rule.moves - position.counted[index];
    if (rule.counts_lone_king && std::has_single_bit(position.own) == (plies % 2 == 0)) --plies;
    left[1 + index] = std::max(plies, 0);
  }
  return left;
}

int pacing_count(const Variant& variant, const Position& position) {
  for (int index = 0; index < kMostCountdowns; ++index) {
    const Countdown& rule = variant.countdowns[index];
    if (rule.kind == Countdown::kLoneKing && applies(rule, *variant.board, position))
      return 1 + index;
  }
  return 0;
}

bool has_unpaced_count(const Variant& variant, const Position& position) {
  // The count on the long diagonal can begin only where one of a balance applies.
  return std::ranges::any_of(variant.countdowns, [&](const Countdown& rule) {
    return rule.kind == Countdown::kBalance && applies(rule, *variant.board, position);
  });
}

bool hunt_goes_on(const Variant& variant, const Position& position) {
  for (int index = 0; index < kMostCountdowns; ++index) {
    if (position.counted[index] > 0 && variant.countdowns[index].kind == Countdown::kLoneKing)
      return true;
  }
  return false;
}

}  // namespace kingmaker::draughts

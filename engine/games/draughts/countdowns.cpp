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
         (rule.kind == Countdown::kLoneKing || (lone & board.long_diagonal) != 0);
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

int plies_left(const Variant& variant, const Position& position, bool only_certain) {
  int least = variant.quiet_limit - position.quiet_plies;
  if (!is_counted_ending(position)) return least;
  for (int index = 0; index < kMostCountdowns; ++index) {
    const Countdown& rule = variant.countdowns[index];
    if ((only_certain && rule.kind == Countdown::kLoneKingOnDiagonal) ||
        !applies(rule, *variant.board, position))
      continue;
    int left = 2 * rule.moves - position.counted[index];
    if (rule.counts_lone_king && std::has_single_bit(position.own) == (left % 2 == 0)) --left;
    least = std::min(least, left);
  }
  return least;
}

bool hunt_goes_on(const Variant& variant, const Position& position) {
  for (int index = 0; index < kMostCountdowns; ++index) {
    if (position.counted[index] > 0 && variant.countdowns[index].kind == Countdown::kLoneKing)
      return true;
  }
  return false;
}

}  // namespace kingmaker::draughts

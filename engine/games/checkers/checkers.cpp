#include "engine/games/checkers/checkers.hpp"

#include "engine/games/draughts/family_rules.hpp"

namespace kingmaker::draughts {
namespace {

/// Appends every way to finish `move`, which has made `hops` jumps, using `Count` directions from
/// `First` on. A man that is crowned has no jump forward, so its move ends by itself.
template <int First, int Count>
void continue_jump(const Move& move, int hops, Bitboard prey, Bitboard empty,
                   Checkers::Moves& moves) {
  bool continued = false;
#pragma GCC unroll 4
  for (int direction = First; direction < First + Count; ++direction) {
    const int step = kBoard<8>.steps[direction];
    const Bitboard victim = stepped(bit(move.to), step) & prey & stepped(empty, -step);
    if (victim == 0) continue;
    continued = true;
    const Move longer{move.captured | victim, move.route | (direction << (2 * hops)), move.from,
                      static_cast<uint8_t>(move.to + 2 * step)};
    continue_jump<First, Count>(longer, hops + 1, prey ^ victim, empty, moves);
  }
  if (!continued) moves.push_back(move);
}

}  // namespace

void Checkers::generate_jumps(const Position& position, Bitboard takers, Moves& moves) {
  for (const int from : SetBits(takers)) {
    const Move lifted{0, 0, static_cast<uint8_t>(from), static_cast<uint8_t>(from)};
    const Bitboard empty = vacant(position) | bit(from);
    if ((position.kings & bit(from)) != 0) {
      continue_jump<0, 4>(lifted, 0, position.enemy, empty, moves);
    } else if (position.mover == 0) {
      continue_jump<0, 2>(lifted, 0, position.enemy, empty, moves);
    } else {
      continue_jump<2, 2>(lifted, 0, position.enemy, empty, moves);
    }
  }
}

SharedRules checkers_rules(const RuleOptions& options) {
  return std::make_shared<FamilyRules<Checkers>>(Checkers(), options);
}

}  // namespace kingmaker::draughts

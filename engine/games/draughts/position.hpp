#pragma once

#include <array>
#include <cstdint>

#include "engine/games/draughts/variant.hpp"

namespace kingmaker::draughts {

struct Move {
  Bitboard captured;
  /// Directions, two bits for each hop, the first lowest. Where kings fly it has only the first.
  uint32_t route;
  uint8_t from;
  uint8_t to;
};

struct Position {
  Bitboard own = 0;  ///< The mover's pieces.
  Bitboard enemy = 0;
  Bitboard kings = 0;
  uint8_t mover = 0;
  uint8_t quiet_plies = 0;
  std::array<uint8_t, kMostCountdowns> counted{};  ///< The plies that each countdown has run.

  Bitboard pieces_of(int seat) const { return seat == mover ? own : enemy; }
  Bitboard occupied() const { return own | enemy; }
  bool both_have_kings() const { return (own & kings) != 0 && (enemy & kings) != 0; }
  /// The same board with the other side to move.
  Position passed() const { return {enemy, own, kings, static_cast<uint8_t>(1 - mover)}; }
};

/// A record may play on beyond any limit.
constexpr uint8_t one_more(uint8_t plies) { return plies == UINT8_MAX ? plies : plies + 1; }

/// The mover's men and kings and then the opponent's, each packed, with the board turned round if
/// need be so that the mover's men move up.
template <int Size>
std::array<uint64_t, 4> planes_on(const Position& position) {
  const auto seen = [&](Bitboard pieces) {
    return kBoard<Size>.packed(position.mover == 0 ? pieces : kBoard<Size>.turned(pieces));
  };
  const uint64_t own = seen(position.own);
  const uint64_t enemy = seen(position.enemy);
  const uint64_t kings = position.kings == 0 ? 0 : seen(position.kings);
  return {own & ~kings, own & kings, enemy & ~kings, enemy & kings};
}

/// On the small board two planes fit one word, and are turned at once: the men among `pieces` in
/// the low half and the kings in the high, as `seat` sees them.
inline uint64_t small_planes(Bitboard pieces, Bitboard kings, int seat) {
  const uint64_t both = kBoard<8>.packed(pieces & ~kings) | kBoard<8>.packed(pieces & kings) << 32;
  return seat == 0 ? both : std::rotl(reversed(both), 32);
}

inline std::array<uint64_t, 4> planes_of(const Geometry& board, const Position& position) {
  return board.size == 8 ? planes_on<8>(position) : planes_on<10>(position);
}

}  // namespace kingmaker::draughts

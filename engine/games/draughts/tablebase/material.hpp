// The pieces of an ending, and the ways to choose their squares.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "engine/games/draughts/position.hpp"

namespace kingmaker::draughts {

constexpr int kMostPiecesInTables = 6;

struct Material {
  static constexpr int kSlots =
      kMostPiecesInTables * kMostPiecesInTables * kMostPiecesInTables * kMostPiecesInTables;

  int own_men;
  int own_kings;
  int enemy_men;
  int enemy_kings;

  int men() const { return own_men + enemy_men; }
  int pieces() const { return men() + own_kings + enemy_kings; }
  /// With the other side to move.
  Material mirrored() const { return {enemy_men, enemy_kings, own_men, own_kings}; }
  /// A number of its own, below kSlots.
  int slot() const {
    constexpr int kBase = kMostPiecesInTables;
    return ((own_men * kBase + own_kings) * kBase + enemy_men) * kBase + enemy_kings;
  }
};

inline Material material_of(const Position& position) {
  return {std::popcount(position.own & ~position.kings),
          std::popcount(position.own & position.kings),
          std::popcount(position.enemy & ~position.kings),
          std::popcount(position.enemy & position.kings)};
}

/// Those in which both sides have a piece. Each depends only on itself, its mirror image and those
/// before it.
std::vector<Material> materials_up_to(int pieces);

constexpr int man_squares(const Geometry& board) { return board.squares - board.size / 2; }

inline constexpr auto kChoose = [] {
  std::array<std::array<uint32_t, kMostPiecesInTables + 1>, kBoard<10>.squares + 1> choose{};
  for (int from = 0; from <= kBoard<10>.squares; ++from) {
    choose[from][0] = 1;
    for (int count = 1; count <= kMostPiecesInTables && from > 0; ++count) {
      choose[from][count] = choose[from - 1][count - 1] + choose[from - 1][count];
    }
  }
  return choose;
}();

/// Calls `visit` with every set of `count` squares out of `allowed`.
template <class Visit>
void for_each_set(Bitboard allowed, int count, const Visit& visit, Bitboard chosen = 0) {
  if (count == 0) return visit(chosen);
  for (const int at : SetBits(allowed))
    for_each_set(allowed & (bit(at) - 1), count - 1, visit, chosen | bit(at));
}

/// Calls `visit` with the men of seat 0, which has the material's own pieces, and of seat 1.
template <class Visit>
void for_each_placement(const Geometry& board, const Material& material, const Visit& visit) {
  for_each_set(board.all & ~board.far_row(0), material.own_men, [&](Bitboard first) {
    for_each_set(board.all & ~board.far_row(1) & ~first, material.enemy_men,
                 [&](Bitboard second) { visit(first, second); });
  });
}

/// Calls `visit` with each position that has these men and the material's kings, seat 0 to move.
template <class Visit>
void for_each_position(const Geometry& board, const Material& material, Bitboard first,
                       Bitboard second, const Visit& visit) {
  const Bitboard vacant = board.all & ~(first | second);
  for_each_set(vacant, material.own_kings, [&](Bitboard own) {
    for_each_set(vacant & ~own, material.enemy_kings, [&](Bitboard enemy) {
      visit(Position{first | own, second | enemy, own | enemy});
    });
  });
}

}  // namespace kingmaker::draughts

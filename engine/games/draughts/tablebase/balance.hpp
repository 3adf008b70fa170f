#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "engine/games/draughts/position.hpp"

namespace kingmaker::draughts {

/// 0 for a draw, else the result for the mover and the plies up to and including the next capture
/// or move of a man, with the winner hurrying and the loser delaying. While a count runs against a
/// lone king, it is the plies until that ends.
struct Entry {
  uint16_t code = 0;

  static constexpr Entry win(int plies) { return {static_cast<uint16_t>(2 * plies + 2)}; }
  static constexpr Entry loss(int plies) { return {static_cast<uint16_t>(2 * plies + 1)}; }

  constexpr bool drawn() const { return code == 0; }
  constexpr bool lost() const { return code % 2 == 1; }
  constexpr int plies() const { return (code - 1) / 2; }
};

// The pieces of an ending, and the ways to choose their squares.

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

/// The endings of a material with either side to move, and their order in a table of format 2.
/// Those with the material's own side to move come first. Each placement of the men, as the mover
/// sees it, has a slice with an entry for each way to put the kings on the squares that are left.
class Balance {
 public:
  Balance(const Geometry& board, const Material& material)
      : board_(&board),
        material_(material),
        slice_size_(
            size_t{kChoose[board.squares - material.men()][material.own_kings]} *
            kChoose[board.squares - material.men() - material.own_kings][material.enemy_kings]),
        side_size_(slice_size_ * kChoose[man_squares(board)][material.own_men] *
                   kChoose[man_squares(board)][material.enemy_men]) {}

  const Material& material() const { return material_; }
  bool even() const { return material_.slot() == material_.mirrored().slot(); }
  bool holds(const Material& other) const {
    return other.slot() == material_.slot() || other.slot() == material_.mirrored().slot();
  }
  /// Such as "2m1k-0m3k".
  std::string name() const;
  size_t size() const { return even() ? side_size_ : 2 * side_size_; }
  size_t slice_size() const { return slice_size_; }

  size_t index_of(const Position& position) const {
    return slice_of(position, material_of(position).slot() != material_.slot()) +
           place_in_slice(position);
  }

  /// Where the slice of the position's men begins.
  size_t slice_of(const Position& position, bool mirrored) const {
    const int seat = position.mover;
    const Bitboard own = position.own & ~position.kings;
    const Bitboard enemy = position.enemy & ~position.kings;
    const size_t placement = rank_among(own, board_->all & ~board_->far_row(seat), seat) *
                                 kChoose[man_squares(*board_)][std::popcount(enemy)] +
                             rank_among(enemy, board_->all & ~board_->far_row(1 - seat), seat);
    return (mirrored ? side_size_ : 0) + placement * slice_size_;
  }

  size_t place_in_slice(const Position& position) const {
    const Bitboard own = position.own & position.kings;
    const Bitboard enemy = position.enemy & position.kings;
    const Bitboard left = (board_->all & ~position.occupied()) | enemy;
    return rank_among(own, left | own, position.mover) *
               kChoose[std::popcount(left)][std::popcount(enemy)] +
           rank_among(enemy, left, position.mover);
  }

 private:
  /// The place of a set among those of its size within `allowed`, counted from a seat's side.
  static size_t rank_among(Bitboard set, Bitboard allowed, int seat) {
    size_t place = 0;
    int count = seat == 0 ? 1 : std::popcount(set);
    for (const int at : SetBits(set)) {
      place += seat == 0 ? kChoose[std::popcount(allowed & (bit(at) - 1))][count++]
                         : kChoose[std::popcount(allowed >> at) - 1][count--];
    }
    return place;
  }

  const Geometry* board_;
  Material material_;
  size_t slice_size_;
  size_t side_size_;
};

/// Those of `least` to `most` pieces. Each depends only on smaller ones and those before it.
std::vector<Balance> balances_of(const Geometry& board, int least, int most);

}  // namespace kingmaker::draughts

#pragma once

#include <string>

#include "engine/games/draughts/tablebase/material.hpp"

namespace kingmaker::draughts {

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

#include "engine/games/draughts/tablebase/index.hpp"

namespace kingmaker::draughts {
namespace {

/// The place of a set among those of its size.
size_t rank(uint64_t squares) {
  size_t place = 0;
  int count = 0;
  for (const int square : SetBits(squares)) place += kChoose[square][++count];
  return place;
}

}  // namespace

TableIndex::TableIndex(const Geometry& board, int pieces)
    : board_(&board),
      pieces_(pieces),
      materials_(materials_up_to(pieces)),
      starts_(Material::kSlots) {
  for (const Material& material : materials_) {
    starts_[material.slot()] = size_;
    const auto& of_men = kChoose[man_squares(board)];
    const auto& of_kings = kChoose[board.squares];
    size_ += size_t{of_men[material.own_men]} * of_men[material.enemy_men] *
             of_kings[material.own_kings] * of_kings[material.enemy_kings];
  }
}

size_t TableIndex::of(const Position& position) const {
  const auto [own_men, own_kings, enemy_men, enemy_kings] = planes_of(*board_, position);
  const Material material{std::popcount(own_men), std::popcount(own_kings),
                          std::popcount(enemy_men), std::popcount(enemy_kings)};
  const auto& of_kings = kChoose[board_->squares];
  // No enemy man is on the mover's back row.
  size_t index = rank(own_men) * kChoose[man_squares(*board_)][material.enemy_men] +
                 rank(enemy_men >> board_->size / 2);
  index = index * of_kings[material.own_kings] + rank(own_kings);
  return starts_[material.slot()] + index * of_kings[material.enemy_kings] + rank(enemy_kings);
}

}  // namespace kingmaker::draughts

#include "engine/games/draughts/tablebase/index.hpp"

#include <algorithm>
#include <array>

namespace kingmaker::draughts {
namespace {

constexpr int man_squares(const Geometry& board) { return board.squares - board.size / 2; }

constexpr auto kChoose = [] {
  std::array<std::array<uint32_t, kMaxTablePieces + 1>, kBoard<10>.squares + 1> choose{};
  for (int from = 0; from <= kBoard<10>.squares; ++from) {
    choose[from][0] = 1;
    for (int count = 1; count <= kMaxTablePieces && from > 0; ++count) {
      choose[from][count] = choose[from - 1][count - 1] + choose[from - 1][count];
    }
  }
  return choose;
}();

/// The place of a set among those of its size.
size_t rank(uint64_t squares) {
  size_t place = 0;
  int count = 0;
  for (const int square : SetBits(squares)) place += kChoose[square][++count];
  return place;
}

}  // namespace

int TableIndex::slot(const Material& material) {
  constexpr int kBase = kMaxTablePieces;
  return ((material.own_men * kBase + material.own_kings) * kBase + material.enemy_men) * kBase +
         material.enemy_kings;
}

TableIndex::TableIndex(const Geometry& board, int pieces)
    : board_(&board), pieces_(pieces), starts_(slot({kMaxTablePieces, 0, 0, 0})) {
  for (int own = 1; own < pieces; ++own) {
    for (int enemy = 1; own + enemy <= pieces; ++enemy) {
      for (int own_men = 0; own_men <= own; ++own_men) {
        for (int enemy_men = 0; enemy_men <= enemy; ++enemy_men) {
          materials_.push_back({own_men, own - own_men, enemy_men, enemy - enemy_men});
        }
      }
    }
  }
  std::ranges::stable_sort(
      materials_, {}, [](const Material& each) { return std::pair(each.pieces(), each.men()); });
  for (const Material& material : materials_) {
    starts_[slot(material)] = size_;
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
  return starts_[slot(material)] + index * of_kings[material.enemy_kings] + rank(enemy_kings);
}

}  // namespace kingmaker::draughts

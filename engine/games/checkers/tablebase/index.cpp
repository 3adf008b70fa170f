#include "engine/games/checkers/tablebase/index.hpp"

#include <algorithm>
#include <array>

namespace kingmaker::checkers {
namespace {

constexpr int kManSquares = 28;

constexpr auto kChoose = [] {
  std::array<std::array<uint32_t, kMaxTablePieces + 1>, 33> choose{};
  for (int from = 0; from <= 32; ++from) {
    choose[from][0] = 1;
    for (int count = 1; count <= kMaxTablePieces && from > 0; ++count) {
      choose[from][count] = choose[from - 1][count - 1] + choose[from - 1][count];
    }
  }
  return choose;
}();

/// The place of a set among those of its size.
size_t rank(uint32_t squares) {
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

TableIndex::TableIndex(int pieces) : pieces_(pieces), starts_(slot({kMaxTablePieces, 0, 0, 0})) {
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
    size_ += size_t{kChoose[kManSquares][material.own_men]} *
             kChoose[kManSquares][material.enemy_men] * kChoose[32][material.own_kings] *
             kChoose[32][material.enemy_kings];
  }
}

size_t TableIndex::of(const Position& position) const {
  const uint64_t own = position.planes(position.own);
  const uint64_t enemy = position.planes(position.enemy);
  const auto own_men = static_cast<uint32_t>(own);
  const auto own_kings = static_cast<uint32_t>(own >> 32);
  const auto enemy_men = static_cast<uint32_t>(enemy) >> 4;  // none is on the mover's back row
  const auto enemy_kings = static_cast<uint32_t>(enemy >> 32);
  const Material material{std::popcount(own_men), std::popcount(own_kings),
                          std::popcount(enemy_men), std::popcount(enemy_kings)};
  size_t index = rank(own_men) * kChoose[kManSquares][material.enemy_men] + rank(enemy_men);
  index = index * kChoose[32][material.own_kings] + rank(own_kings);
  return starts_[slot(material)] + index * kChoose[32][material.enemy_kings] + rank(enemy_kings);
}

}  // namespace kingmaker::checkers

#include "engine/games/draughts/tablebase/version_1.hpp"
#include <fmt/format.h>
#include "engine/games/draughts/tablebase/balance_file.hpp"

namespace kingmaker::draughts {
namespace {

/// The place of a set among those of its size.
size_t rank(uint64_t squares) {
  size_t place = 0;
  int count = 0;
  for (const int square : SetBits(squares)) place += kChoose[square][++count];
  return place;
}

Path version_1_path(const Variant& variant, const Path& cache, int pieces) {
  return cache / fmt::format("{}-{}.v1.tablebase", variant.name, pieces);
}

}  // namespace

Version1Order::Version1Order(const Geometry& board, int pieces)
    : board_(&board), starts_(Material::kSlots) {
  for (const Material& material : materials_up_to(pieces)) {
    starts_[material.slot()] = size_;
    const auto& of_men = kChoose[man_squares(board)];
    const auto& of_kings = kChoose[board.squares];
    size_ += size_t{of_men[material.own_men]} * of_men[material.enemy_men] *
             of_kings[material.own_kings] * of_kings[material.enemy_kings];
  }
}

size_t Version1Order::of(const Position& position) const {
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

int version_1_pieces(const Variant& variant, const Path& cache, int least) {
  for (int pieces = kMostPiecesInTables - 1; pieces >= least; --pieces) {
    const MappedFile file(version_1_path(variant, cache, pieces));
    if (file.bytes().size() == kTableHeaderBytes + Version1Order(*variant.board, pieces).size() &&
        is_whole_table(file.bytes(), 1, fmt::format("{} {}", variant.name, pieces)))
      return pieces;
  }
  return 0;
}

std::vector<Entry> read_version_1(const Variant& variant, const Path& cache, int pieces,
                                  const Balance& balance) {
  const Geometry& board = *variant.board;
  const Version1Order order(board, pieces);
  const MappedFile file(version_1_path(variant, cache, pieces));
  const std::string_view codes = file.bytes().substr(kTableHeaderBytes);
  std::vector<Entry> entries(balance.size());
  for_each_placement(board, balance.material(), [&](Bitboard first, Bitboard second) {
    for_each_position(board, balance.material(), first, second, [&](const Position& position) {
      for (const Position& either : {position, position.passed()})
        entries[balance.index_of(either)].code = static_cast<uint8_t>(codes[order.of(either)]);
    });
  });
  return entries;
}

}  // namespace kingmaker::draughts

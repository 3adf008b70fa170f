// Where each ending lies in the tables, and what is stored for it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "engine/games/draughts/position.hpp"

namespace kingmaker::draughts {

constexpr int kMaxTablePieces = 5;

/// One byte: 0 for a draw, else the result for the mover and the plies up to and including the
/// next capture or move of a man, with the winner hurrying and the loser delaying. While a count
/// runs against a lone king, it is the plies until that ends.
struct TableEntry {
  uint8_t code = 0;

  static constexpr TableEntry win(int plies) { return {static_cast<uint8_t>(2 * plies + 2)}; }
  static constexpr TableEntry loss(int plies) { return {static_cast<uint8_t>(2 * plies + 1)}; }
  constexpr bool drawn() const { return code == 0; }
  constexpr bool lost() const { return code % 2 == 1; }
  constexpr int plies() const { return (code - 1) / 2; }
};

struct Material {
  int own_men;
  int own_kings;
  int enemy_men;
  int enemy_kings;

  int men() const { return own_men + enemy_men; }
  int pieces() const { return men() + own_kings + enemy_kings; }
};

/// Numbers the positions with up to some number of pieces, seen from the mover's side. Each kind
/// of piece is ranked by itself, which leaves unused entries where they overlap but is quick.
class TableIndex {
 public:
  TableIndex(const Geometry& board, int pieces);

  int pieces() const { return pieces_; }
  size_t size() const { return size_; }
  /// Each depends only on itself, its mirror image and those before it.
  const std::vector<Material>& materials() const { return materials_; }
  /// Both sides must have a piece, and together no more than pieces().
  size_t of(const Position& position) const;

 private:
  static int slot(const Material& material);

  const Geometry* board_;
  int pieces_;
  size_t size_ = 0;
  std::vector<Material> materials_;
  std::vector<size_t> starts_;
};

}  // namespace kingmaker::draughts

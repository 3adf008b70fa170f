// Where each ending lies in a table of format 1.
#pragma once

#include "engine/games/draughts/tablebase/entry.hpp"
#include "engine/games/draughts/tablebase/material.hpp"

namespace kingmaker::draughts {

constexpr int kMaxTablePieces = 5;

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
  const Geometry* board_;
  int pieces_;
  size_t size_ = 0;
  std::vector<Material> materials_;
  std::vector<size_t> starts_;
};

}  // namespace kingmaker::draughts

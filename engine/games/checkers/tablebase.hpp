// The family's endgame tables, for checkers' own positions.
#pragma once

#include "engine/games/checkers/position.hpp"
#include "engine/games/draughts/tablebase/tablebase.hpp"

namespace kingmaker::checkers {

using draughts::kMaxTablePieces;
using draughts::Material;
using draughts::TableEntry;

class TableIndex : public draughts::TableIndex {
 public:
  explicit TableIndex(int pieces) : draughts::TableIndex(*draughts::kAmerican.board, pieces) {}
  size_t of(const Position& position) const { return draughts::TableIndex::of(general(position)); }
};

inline std::vector<TableEntry> solve_endings(const TableIndex& index,
                                             const std::function<void(double)>& on_progress) {
  return draughts::solve_endings(draughts::kAmerican, index, on_progress);
}

class Tablebase : public draughts::Tablebase {
 public:
  explicit Tablebase(const TableRequest& request)
      : draughts::Tablebase(draughts::kAmerican, request) {}
  Verdict probe(const Position& position) const {
    return draughts::Tablebase::probe(general(position));
  }
  Verdict prove(const Position& position, std::span<const Position> barred) const {
    std::vector<draughts::Position> others;
    for (const Position& each : barred) others.push_back(general(each));
    return draughts::Tablebase::prove(general(position), others);
  }
};

}  // namespace kingmaker::checkers

#pragma once

#include <memory>

#include "engine/games/draughts/countdowns.hpp"
#include "engine/games/draughts/tablebase/small_tables.hpp"
#include "engine/outcome.hpp"

namespace kingmaker::draughts {

class LargeTables;

/// The size of the tables that take a moment, and are built wherever they are needed.
constexpr int automatic_table_pieces(const Variant& variant) {
  return TableRequest::kAutomaticPieces - (variant.board->size > 8 ? 1 : 0);
}

/// The result of perfect play in every ending with up to some number of pieces.
class Tablebase {
 public:
  /// Opens the files in the request's folder. Missing or damaged ones are built, if that is
  /// allowed.
  Tablebase(const Variant& variant, const TableRequest& request);

  /// A win that would take longer than the rules allow is a draw.
  Verdict probe(const Position& position) const {
    const int pieces = std::popcount(position.occupied());
    if (pieces > pieces_ || position.own == 0 || position.enemy == 0) return {};
    const Entry entry = pieces <= small_.pieces() ? small_.entry_of(position) : large(position);
    if (entry.drawn() || entry.plies() > plies_left(*variant_, position, true))
      return {Outcome::draw()};
    return {Outcome::win_for(entry.lost() ? 1 - position.mover : position.mover), entry.plies()};
  }

 private:
  Entry large(const Position& position) const;

  const Variant* variant_;
  int pieces_;
  SmallTables small_;
  std::shared_ptr<const LargeTables> large_;
};

}  // namespace kingmaker::draughts

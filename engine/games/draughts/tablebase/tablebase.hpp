#pragma once

#include <memory>

#include "engine/games/draughts/countdowns.hpp"
#include "engine/games/draughts/tablebase/index.hpp"
#include "engine/outcome.hpp"
#include "engine/rules.hpp"

namespace kingmaker::draughts {

/// The size of the tables that take a moment, and are built wherever they are needed. One piece
/// more is the most that can be built.
constexpr int automatic_table_pieces(const Variant& variant) {
  return TableRequest::kAutomaticPieces - (variant.board->size > 8 ? 1 : 0);
}

/// The result of perfect play in every ending with up to some number of pieces.
class Tablebase {
 public:
  /// Maps the file from the request's folder. A missing or damaged one is built, if that is
  /// allowed.
  Tablebase(const Variant& variant, const TableRequest& request);

  /// A win that would take longer than the rules allow is a draw.
  Verdict probe(const Position& position) const {
    if (std::popcount(position.occupied()) > index_.pieces() || position.own == 0 ||
        position.enemy == 0)
      return {};
    const TableEntry entry = entries_.get()[index_.of(position)];
    if (entry.drawn() || entry.plies() > plies_left(*variant_, position, true))
      return {Outcome::draw()};
    return {Outcome::win_for(entry.lost() ? 1 - position.mover : position.mover), entry.plies()};
  }

 private:
  const Variant* variant_;
  TableIndex index_;
  std::shared_ptr<const TableEntry> entries_;  // shares ownership of a mapping or a vector
};

}  // namespace kingmaker::draughts

#pragma once

#include <memory>
#include <mutex>
#include <span>

#include "engine/games/draughts/countdowns.hpp"
#include "engine/games/draughts/tablebase/small_tables.hpp"
#include "engine/outcome.hpp"

namespace kingmaker::draughts {

class LargeTables;
class Prover;

/// The size of the tables that take a moment, and are built wherever they are needed.
constexpr int automatic_table_pieces(const Variant& variant) {
  return TableRequest::kAutomaticPieces - (variant.board->size > 8 ? 1 : 0);
}

/// The size of the largest tables that have all their files in `folder`, whole or not. It is at
/// least that of the automatic ones.
int built_table_pieces(const Variant& variant, const Path& folder);

/// The result of perfect play in every ending with up to some number of pieces.
class Tablebase {
 public:
  /// Opens the files in the request's folder. Missing or damaged ones are built, if that is
  /// allowed.
  Tablebase(const Variant& variant, const TableRequest& request);

  /// A win is one under every count of the position. It is quick where they are all at their start,
  /// as after a capture, and the distance may then be a little short.
  Verdict probe(const Position& position) const {
    return holds(position) ? look_up(position) : Verdict{};
  }

  /// The same with the true distance, in a game that is drawn if it reaches any of `barred`.
  Verdict prove(const Position& position, std::span<const Position> barred) const;

 private:
  bool holds(const Position& position) const {
    return std::popcount(position.occupied()) <= pieces_ && position.own != 0 &&
           position.enemy != 0;
  }
  Verdict look_up(const Position& position) const;
  Entry entry_of(const Position& position) const;
  std::shared_ptr<const Prover> prover() const;

  const Variant* variant_;
  int pieces_;
  SmallTables small_;
  std::vector<Position> overruns_;
  std::shared_ptr<const LargeTables> large_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const Prover> prover_;
};

}  // namespace kingmaker::draughts

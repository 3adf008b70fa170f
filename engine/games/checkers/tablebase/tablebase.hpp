#pragma once

#include <memory>

#include "engine/games/checkers/tablebase/index.hpp"
#include "engine/outcome.hpp"
#include "engine/rules.hpp"

namespace kingmaker::checkers {

/// The result of perfect play in every ending with up to some number of pieces.
class Tablebase {
 public:
  /// Maps the file from the request's folder. A missing or damaged one is built, if that is
  /// allowed.
  explicit Tablebase(const TableRequest& request);

  /// A win that would take beyond the limit on quiet plies is a draw.
  Verdict probe(const Position& position) const {
    if (std::popcount(position.own | position.enemy) > index_.pieces() || position.own == 0 ||
        position.enemy == 0)
      return {};
    const TableEntry entry = entries_.get()[index_.of(position)];
    if (entry.drawn() || position.quiet_plies + entry.plies() > kQuietPlyLimit)
      return {Outcome::draw()};
    return {Outcome::win_for(entry.lost() ? 1 - position.mover : position.mover), entry.plies()};
  }

 private:
  TableIndex index_;
  std::shared_ptr<const TableEntry> entries_;  // shares ownership of a mapping or a vector
};

}  // namespace kingmaker::checkers

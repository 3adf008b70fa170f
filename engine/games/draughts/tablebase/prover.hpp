// An entry of a table has one distance, and a game may have several counts running, which restart
// at different moves. So a win in the table is only a bound, and a search that the table guides
// settles whether it holds.
#pragma once

#include <memory>
#include <span>

#include "engine/games/draughts/tablebase/solver.hpp"

namespace kingmaker::draughts {

/// Any number of threads may use one. It remembers what it has found.
class Prover {
 public:
  /// No true win may be drawn in `entries`, or be quicker than they say. Where every count is at
  /// its start they are believed, but for the position that is asked about.
  Prover(const Variant& variant, Solved entries);
  Prover(const Prover&) = delete;
  Prover& operator=(const Prover&) = delete;
  ~Prover();

  /// The entry under the position's own counts, in a game that is drawn if it reaches any of
  /// `barred`.
  Entry entry_of(const Position& position, std::span<const Position> barred = {}) const;

  /// How many findings it holds, of about 64 bytes each.
  size_t size() const;

 private:
  class Search;
  std::unique_ptr<Search> search_;
};

}  // namespace kingmaker::draughts

// Reads the tables of format 1, which had one plain file for all endings up to some size.
#pragma once

#include <vector>

#include "engine/games/draughts/tablebase/balance.hpp"
#include "io/mapped_file.hpp"

namespace kingmaker::draughts {

/// The order of such a file. Each kind of piece is ranked by itself, as the mover sees it, which
/// leaves unused entries where they overlap.
class Version1Order {
 public:
  Version1Order(const Geometry& board, int pieces);

  size_t size() const { return size_; }
  size_t of(const Position& position) const;

 private:
  const Geometry* board_;
  size_t size_ = 0;
  std::vector<size_t> starts_;
};

/// The size of the largest whole file in a cache that has at least `least` pieces, or 0.
int version_1_pieces(const Variant& variant, const Path& cache, int least);
/// The entries of a balance, out of the file of that size.
std::vector<Entry> read_version_1(const Variant& variant, const Path& cache, int pieces,
                                  const Balance& balance);

}  // namespace kingmaker::draughts

// The endings that every search meets: one plain file of format 1, which processes share.
#pragma once

#include <memory>

#include "engine/games/draughts/tablebase/index.hpp"
#include "engine/rules.hpp"

namespace kingmaker::draughts {

/// Every entry, in the order of `index`. `on_progress` is told the share that is done.
std::vector<TableEntry> solve_endings(const Variant& variant, const TableIndex& index,
                                      const std::function<void(double)>& on_progress);

class SmallTables {
 public:
  static Path path_of(const Variant& variant, int pieces, const Path& folder);

  /// Maps the file from the request's folder. A missing or damaged one is built.
  SmallTables(const Variant& variant, int pieces, const TableRequest& request);

  int pieces() const { return index_.pieces(); }
  Entry entry_of(const Position& position) const {
    return {entries_.get()[index_.of(position)].code};
  }

 private:
  TableIndex index_;
  std::shared_ptr<const TableEntry> entries_;  // shares ownership of a mapping or a vector
};

}  // namespace kingmaker::draughts

// The endings beyond the small tables: a compressed file for each balance, read on demand.
#pragma once

#include "engine/games/draughts/tablebase/block_cache.hpp"
#include "engine/games/draughts/tablebase/small_tables.hpp"

namespace kingmaker::draughts {

class LargeTables {
 public:
  /// Opens every file with more pieces than `small`, up to the request's. If the request allows
  /// it, checks them in full first and builds those that are missing or damaged.
  LargeTables(const Variant& variant, const SmallTables& small, const TableRequest& request);

  /// Throws if the entry's block is damaged.
  Entry entry_of(const Position& position) const { return entry_of(position, cache_); }

 private:
  Entry entry_of(const Position& position, BlockCache& cache) const;
  void build(const Variant& variant, const SmallTables& small, const TableRequest& request);
  [[noreturn]] void refuse_damaged(const BalanceFile& file) const;

  std::string advice_;
  std::vector<BalanceFile> files_;
  std::array<uint8_t, Material::kSlots> file_of_{};
  mutable BlockCache cache_;
};

}  // namespace kingmaker::draughts

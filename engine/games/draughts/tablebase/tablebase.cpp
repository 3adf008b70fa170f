#include "engine/games/draughts/tablebase/tablebase.hpp"

#include "engine/games/draughts/tablebase/large_tables.hpp"
#include "io/error.hpp"

namespace kingmaker::draughts {
namespace {

int checked_pieces(const Variant& variant, int pieces) {
  const int most =
      variant.name == kAmerican.name ? kMostPiecesInTables : automatic_table_pieces(variant) + 1;
  if (pieces < 2 || pieces > most) {
    throw UsageError("endgame tables are for 2 to {} pieces in {}, not {}", most, variant.name,
                     pieces);
  }
  return pieces;
}

/// A cache may hold a file of format 1 with a piece more than are now put in one.
int small_pieces(const Variant& variant, const TableRequest& request) {
  const int usual = automatic_table_pieces(variant);
  if (request.pieces <= usual) return request.pieces;
  std::error_code unreadable;
  const Path larger = SmallTables::path_of(variant, usual + 1, request.folder);
  return std::filesystem::exists(larger, unreadable) ? usual + 1 : usual;
}

}  // namespace

Tablebase::Tablebase(const Variant& variant, const TableRequest& request)
    : variant_(&variant),
      pieces_(checked_pieces(variant, request.pieces)),
      small_(variant, small_pieces(variant, request), request) {
  if (pieces_ > small_.pieces()) large_ = std::make_shared<LargeTables>(variant, small_, request);
}

Entry Tablebase::large(const Position& position) const { return large_->entry_of(position); }

}  // namespace kingmaker::draughts

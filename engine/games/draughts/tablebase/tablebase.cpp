#include "engine/games/draughts/tablebase/tablebase.hpp"

#include "engine/games/draughts/fen.hpp"
#include "engine/games/draughts/tablebase/large_tables.hpp"
#include "engine/games/draughts/tablebase/prover.hpp"
#include "io/error.hpp"

namespace kingmaker::draughts {
namespace {

int most_pieces(const Variant& variant) {
  return variant.name == kAmerican.name ? kMostPiecesInTables : automatic_table_pieces(variant) + 1;
}

int checked_pieces(const Variant& variant, int pieces) {
  const int most = most_pieces(variant);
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

/// The files take no notice of the count on the long diagonal, and look ahead only to the next move
/// of a man for that of a balance. With every count at its start, these are the only wins in them
/// that this makes false. A test proves all the others.
std::vector<Position> overruns_of(const Variant& variant) {
  if (variant.name != kRussian.name) return {};
  return {parse_fen(variant, "W:WKb8,Kg3,b2:Bc5,Kh4"), parse_fen(variant, "W:WKb8,Kc7,b2:BKd8,c5")};
}

Verdict verdict_of(Entry entry, const Position& position) {
  if (entry.drawn()) return {Outcome::draw()};
  return {Outcome::win_for(entry.lost() ? 1 - position.mover : position.mover), entry.plies()};
}

}  // namespace

int built_table_pieces(const Variant& variant, const Path& folder) {
  const auto is_there = [&](const Balance& balance) {
    return BalanceFile(variant, balance, folder).exists();
  };
  int pieces = small_pieces(variant, {most_pieces(variant), folder});
  while (pieces < most_pieces(variant) &&
         std::ranges::all_of(balances_of(*variant.board, pieces + 1, pieces + 1), is_there))
    ++pieces;
  return pieces;
}

Tablebase::Tablebase(const Variant& variant, const TableRequest& request)
    : variant_(&variant),
      pieces_(checked_pieces(variant, request.pieces)),
      small_(variant, small_pieces(variant, request), request),
      overruns_(overruns_of(variant)) {
  if (pieces_ > small_.pieces()) large_ = std::make_shared<LargeTables>(variant, small_, request);
}

Entry Tablebase::entry_of(const Position& position) const {
  if (std::popcount(position.occupied()) <= small_.pieces()) return small_.entry_of(position);
  const auto is_this = [&](const Position& other) {
    return planes_of(*variant_->board, other) == planes_of(*variant_->board, position);
  };
  return std::ranges::any_of(overruns_, is_this) ? Entry() : large_->entry_of(position);
}

std::shared_ptr<const Prover> Tablebase::prover() const {
  constexpr size_t kMostFindings = 1 << 21;
  const std::scoped_lock lock(mutex_);
  if (!prover_ || prover_->size() > kMostFindings)
    prover_ = std::make_shared<Prover>(*variant_, std::bind_front(&Tablebase::entry_of, this));
  return prover_;
}

Verdict Tablebase::look_up(const Position& position) const {
  const Entry entry = entry_of(position);
  if (entry.drawn()) return {Outcome::draw()};
  if (!is_fresh(position)) return prove(position, {});
  const bool in_time =
      entry.plies() <= plies_left(*variant_, position)[pacing_count(*variant_, position)];
  return verdict_of(in_time ? entry : Entry(), position);
}

Verdict Tablebase::prove(const Position& position, std::span<const Position> barred) const {
  return holds(position) ? verdict_of(prover()->entry_of(position, barred), position) : Verdict{};
}

}  // namespace kingmaker::draughts

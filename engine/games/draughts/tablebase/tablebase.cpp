#include "engine/games/draughts/tablebase/tablebase.hpp"

#include <mutex>

#include "engine/board_of.hpp"
#include "engine/games/draughts/countdowns.hpp"
#include "engine/games/draughts/notation.hpp"
#include "engine/games/draughts/tablebase/balance_file.hpp"
#include "engine/games/draughts/tablebase/prover.hpp"
#include "engine/games/draughts/tablebase/store.hpp"
#include "io/error.hpp"

namespace kingmaker::draughts {
namespace {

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

class Tablebase final : public OracleOf<Position> {
 public:
  Tablebase(const Variant& variant, const TableRequest& request, int small_pieces)
      : variant_(&variant),
        pieces_(request.pieces),
        store_(variant, request, small_pieces),
        overruns_(overruns_of(variant)) {}

  int pieces() const override { return pieces_; }

  Verdict probe(const Position& position) const override {
    if (std::popcount(position.occupied()) > pieces_ || position.own == 0 || position.enemy == 0)
      return {};
    const Entry entry = entry_of(position);
    if (entry.drawn()) return {Outcome::draw()};
    if (!is_fresh(position)) return verdict_of(prover()->entry_of(position), position);
    const bool in_time =
        entry.plies() <= plies_left(*variant_, position)[pacing_count(*variant_, position)];
    return verdict_of(in_time ? entry : Entry(), position);
  }

  Verdict verdict(const Board& board) const override {
    const auto& typed = dynamic_cast<const TypedBoard<Position, Move>&>(board);
    const Position& position = typed.position();
    const Verdict known = probe(position);
    if (!known.outcome.decisive()) return known;
    return verdict_of(prover()->entry_of(position, typed.barred()), position);
  }

 private:
  Entry entry_of(const Position& position) const {
    const auto is_this = [&](const Position& other) {
      return std::popcount(other.occupied()) == std::popcount(position.occupied()) &&
             planes_of(*variant_->board, other) == planes_of(*variant_->board, position);
    };
    return std::ranges::any_of(overruns_, is_this) ? Entry() : store_.entry_of(position);
  }

  std::shared_ptr<const Prover> prover() const {
    constexpr size_t kMostFindings = 1 << 21;
    const std::scoped_lock lock(mutex_);
    if (!prover_ || prover_->size() > kMostFindings)
      prover_ = std::make_shared<Prover>(*variant_, std::bind_front(&Tablebase::entry_of, this));
    return prover_;
  }

  const Variant* variant_;
  int pieces_;
  TableStore store_;
  std::vector<Position> overruns_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const Prover> prover_;
};

}  // namespace

int Tablebases::most_pieces() const {
  return variant_->name == kAmerican.name ? kMostPiecesInTables : usual_pieces() + 1;
}

int Tablebases::built_pieces(const Path& folder) const {
  const auto is_there = [&](const Balance& balance) {
    return BalanceFile(*variant_, balance, folder).exists();
  };
  const auto has = [&](int pieces) {
    return std::ranges::all_of(balances_of(*variant_->board, pieces, pieces), is_there) ||
           version_1_pieces(*variant_, folder, pieces) >= pieces;
  };
  int pieces = usual_pieces();
  while (pieces < most_pieces() && has(pieces + 1)) ++pieces;
  return pieces;
}

SharedOracle Tablebases::open(const TableRequest& request) const {
  if (request.pieces < 2 || request.pieces > most_pieces()) {
    throw UsageError("endgame tables are for 2 to {} pieces in {}, not {}", most_pieces(),
                     variant_->name, request.pieces);
  }
  return std::make_shared<Tablebase>(*variant_, request, usual_pieces());
}

}  // namespace kingmaker::draughts

// Only kings can move back, so the positions that share a placement of the men form a small game
// of their own, whose other moves all lead to placements that are solved already. Placements whose
// men have advanced equally far cannot reach each other, and are solved in parallel.
#include "engine/games/draughts/tablebase/solver.hpp"

#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <map>

#include "engine/games/draughts/moves.hpp"

namespace kingmaker::draughts {
namespace {

/// Calls `visit` with every set of `count` squares out of `allowed`.
template <class Visit>
void for_each_set(Bitboard allowed, int count, Bitboard chosen, const Visit& visit) {
  if (count == 0) return visit(chosen);
  for (const int index : SetBits(allowed)) {
    for_each_set(allowed & (bit(index) - 1), count - 1, chosen | bit(index), visit);
  }
}

/// Seat 0 has the material's own pieces.
struct Placement {
  Material material;
  Bitboard first;  // seat 0's men
  Bitboard second;
  bool symmetric;  // turning the board round and swapping the colours changes nothing
};

/// Placements by how far their men have advanced, furthest first.
using Levels = std::map<int, std::vector<Placement>, std::greater<>>;

/// Of two placements that mirror each other, and so share their entries, it adds only one.
void add_placements(const Geometry& board, const Material& material, Levels& levels) {
  for_each_set(board.all & ~board.far_row(0), material.own_men, 0, [&](Bitboard first) {
    const Bitboard vacant = board.all & ~board.far_row(1) & ~first;
    for_each_set(vacant, material.enemy_men, 0, [&](Bitboard second) {
      const auto own = std::pair(material.own_kings, first);
      const auto enemy = std::pair(material.enemy_kings, board.turned(second));
      if (own > enemy) return;
      int advance = 0;
      for (const Bitboard men : {own.second, enemy.second}) {
        for (const int at : SetBits(men)) advance += board.row_of(at);
      }
      levels[advance].push_back({material, first, second, own == enemy});
    });
  });
}

class Solver {
 public:
  Solver(const Variant& variant, const TableIndex& index)
      : variant_(&variant), index_(&index), entries_(index.size()), escapes_(index.size()) {}

  void solve(const Placement& men) {
    // Results pass backwards in order of distance. One that is beyond the limit is a draw.
    Settled settled(variant_->quiet_limit + 1);
    const Bitboard vacant = variant_->board->all & ~(men.first | men.second);
    for_each_set(vacant, men.material.own_kings, 0, [&](Bitboard first_kings) {
      for_each_set(vacant & ~first_kings, men.material.enemy_kings, 0, [&](Bitboard second_kings) {
        const Position position{men.first | first_kings, men.second | second_kings,
                                first_kings | second_kings};
        begin(position, settled);
        if (!men.symmetric) begin(position.passed(), settled);
      });
    });
    for (int plies = 0; plies < variant_->quiet_limit; ++plies) {
      for (const Position& position : settled[plies]) pass_back(position, plies, settled);
    }
  }

  std::vector<TableEntry> take() { return std::move(entries_); }

 private:
  using Settled = std::vector<std::vector<Position>>;  // by distance

  /// What the captures and the moves of men offer.
  struct Survey {
    int escapes = 0;  // the moves not known to lose, those of kings among them
    int quickest_win = INT_MAX;
    int slowest_loss = 0;
  };

  Survey survey(const Position& position) const {
    Moves moves;
    generate(*variant_, position, moves);
    Survey found;
    for (const Move& move : moves) {
      if (move.captured == 0 && (position.kings & bit(move.from)) != 0) {
        ++found.escapes;
        continue;
      }
      const Position next = after(*variant_, position, move);
      const TableEntry reply = next.own == 0 ? TableEntry::loss(0) : entries_[index_->of(next)];
      const int plies = 1 + (hunt_goes_on(*variant_, next) ? reply.plies() : 0);
      if (reply.drawn() || reply.plies() > plies_left(*variant_, next, true)) {
        ++found.escapes;
      } else if (reply.lost()) {
        found.quickest_win = std::min(found.quickest_win, plies);
        if (plies == 1) break;
      } else {
        found.slowest_loss = std::max(found.slowest_loss, plies);
      }
    }
    return found;
  }

  void begin(const Position& position, Settled& settled) {
    const Survey found = survey(position);
    const size_t at = index_->of(position);
    escapes_[at] = static_cast<uint8_t>(found.escapes);
    if (found.quickest_win < INT_MAX) {
      settle(position, at, TableEntry::win(found.quickest_win), settled);
    } else if (found.escapes == 0) {
      settle(position, at, TableEntry::loss(found.slowest_loss), settled);
    }
  }

  void settle(const Position& position, size_t at, TableEntry entry, Settled& settled) {
    entries_[at] = entry;
    if ((position.enemy & position.kings) != 0) settled[entry.plies()].push_back(position);
  }

  /// Tells each position that reaches this one by a king's step.
  void pass_back(const Position& position, int plies, Settled& settled) {
    const TableEntry entry = entries_[index_->of(position)];
    if (entry.plies() != plies) return;  // a quicker win has been found since
    const Position waiting = position.passed();
    const Bitboard empty = variant_->board->all & ~position.occupied();
    for (const int king : SetBits(waiting.own & waiting.kings)) {
      for (const int step : variant_->board->steps) {
        Bitboard from = stepped(bit(king), step) & empty;
        for (; from != 0; from = variant_->kings_fly ? stepped(from, step) & empty : 0) {
          const Bitboard change = bit(king) | from;
          tell({waiting.own ^ change, waiting.enemy, waiting.kings ^ change, waiting.mover}, entry,
               settled);
        }
      }
    }
  }

  void tell(const Position& earlier, TableEntry reply, Settled& settled) {
    const size_t at = index_->of(earlier);
    const TableEntry known = entries_[at];
    const int plies = reply.plies() + 1;
    const bool open = known.drawn() || (reply.lost() && !known.lost() && known.plies() > plies);
    if (!open || can_capture(*variant_, earlier)) return;
    if (reply.lost()) return settle(earlier, at, TableEntry::win(plies), settled);
    if (--escapes_[at] > 0) return;
    const int slowest = earlier.both_have_kings() ? survey(earlier).slowest_loss : 0;
    settle(earlier, at, TableEntry::loss(std::max(plies, slowest)), settled);
  }

  const Variant* variant_;
  const TableIndex* index_;
  std::vector<TableEntry> entries_;
  std::vector<uint8_t> escapes_;
};

}  // namespace

std::vector<TableEntry> solve_endings(const Variant& variant, const TableIndex& index,
                                      const std::function<void(double)>& on_progress) {
  // A material's work grows about twentyfold with each piece.
  const auto work_of = [](const Material& material) { return std::pow(20.0, material.pieces()); };
  std::map<std::pair<int, int>, std::vector<Material>> stages;
  double total = 0;
  for (const Material& material : index.materials()) {
    stages[{material.pieces(), material.men()}].push_back(material);
    total += work_of(material);
  }
  Solver solver(variant, index);
  double done = 0;
  for (const auto& stage : stages) {
    Levels levels;
    double work = 0;
    for (const Material& material : stage.second) {
      work += work_of(material);
      add_placements(*variant.board, material, levels);
    }
    for (const auto& level : levels) {
      tbb::parallel_for_each(level.second, [&](const Placement& men) { solver.solve(men); });
      on_progress((done += work / static_cast<double>(levels.size())) / total);
    }
  }
  return solver.take();
}

}  // namespace kingmaker::draughts

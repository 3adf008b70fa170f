// Only kings can move back, so the positions that share a placement of the men form a small game
// of their own, whose other moves all lead to placements that are solved already. Placements whose
// men have advanced equally far cannot reach each other, and are solved in parallel.
#include "engine/games/checkers/tablebase/solver.hpp"

#include <tbb/parallel_for_each.h>

#include <cmath>
#include <map>

namespace kingmaker::checkers {
namespace {

/// Calls `visit` with every set of `count` squares out of `allowed`.
template <class Visit>
void for_each_set(Bitboard allowed, int count, Bitboard chosen, const Visit& visit) {
  if (count == 0) return visit(chosen);
  for (const int index : SetBits(allowed)) {
    for_each_set(allowed & (bit(index) - 1), count - 1, chosen | bit(index), visit);
  }
}

/// Black has the material's own pieces.
struct Placement {
  Material material;
  Bitboard black_men;
  Bitboard white_men;
  bool symmetric;  // turning the board round and swapping the colours changes nothing
};

/// Placements by how far their men have advanced, furthest first.
using Levels = std::map<int, std::vector<Placement>, std::greater<>>;

/// Of two placements that mirror each other, and so share their entries, it adds only one.
void add_placements(const Material& material, Levels& levels) {
  for_each_set(kSquares & ~kCrowningRow[kBlack], material.own_men, 0, [&](Bitboard black) {
    for_each_set(kSquares & ~kCrowningRow[kWhite] & ~black, material.enemy_men, 0,
                 [&](Bitboard white) {
                   const uint64_t black_view = packed(black);
                   const uint64_t white_view = turned(packed(white));
                   const auto own = std::pair(material.own_kings, black_view);
                   const auto enemy = std::pair(material.enemy_kings, white_view);
                   if (own > enemy) return;
                   int advance = 0;
                   for (const int index : SetBits(black_view | white_view << 32))
                     advance += index % 32 / 4;
                   levels[advance].push_back({material, black, white, own == enemy});
                 });
  });
}

class Solver {
 public:
  explicit Solver(const TableIndex& index)
      : index_(&index), entries_(index.size()), escapes_(index.size()) {}

  void solve(const Placement& men) {
    // Results pass backwards in order of distance, so each position gets its true one first.
    std::vector<Position> settled;
    std::vector<Position> one_ply_off;
    const Bitboard vacant = kSquares & ~(men.black_men | men.white_men);
    for_each_set(vacant, men.material.own_kings, 0, [&](Bitboard black_kings) {
      for_each_set(vacant & ~black_kings, men.material.enemy_kings, 0, [&](Bitboard white_kings) {
        Position position{men.black_men | black_kings, men.white_men | white_kings,
                          black_kings | white_kings};
        for (int side = men.symmetric ? 1 : 2; side > 0; --side, position = position.passed()) {
          const TableEntry entry = judge_by_irreversible_moves(position);
          if (!entry.drawn()) (entry.plies() == 0 ? settled : one_ply_off).push_back(position);
        }
      });
    });
    settled.insert(settled.end(), one_ply_off.begin(), one_ply_off.end());
    for (size_t next = 0; next < settled.size(); ++next) pass_back(settled[next], settled);
  }

  std::vector<TableEntry> take() { return std::move(entries_); }

 private:
  TableEntry judge_by_irreversible_moves(const Position& position) {
    Moves moves;
    generate(position, moves);
    const size_t at = index_->of(position);
    int escapes = 0;
    for (const Move& move : moves) {
      const Position next = position.after(move);
      if (next.quiet_plies > 0) {
        ++escapes;
        continue;
      }
      const TableEntry reply = next.own == 0 ? TableEntry::loss(0) : entries_[index_->of(next)];
      if (reply.lost()) return entries_[at] = TableEntry::win(1);
      escapes += reply.drawn() ? 1 : 0;
    }
    escapes_[at] = static_cast<uint8_t>(escapes);
    return escapes > 0 ? TableEntry{} : entries_[at] = TableEntry::loss(moves.empty() ? 0 : 1);
  }

  /// Tells each position that reaches this one by a king's step.
  void pass_back(const Position position, std::vector<Position>& settled) {
    const TableEntry entry = entries_[index_->of(position)];
    const Position waiting = position.passed();
    for (const int step : kDirections) {
      for (const int to : SetBits(shifted(waiting.own & waiting.kings, step) & waiting.empty())) {
        const Bitboard change = bit(to) | bit(to - step);
        const Position earlier{waiting.own ^ change, waiting.enemy, waiting.kings ^ change,
                               waiting.mover};
        if (earlier.jumpers() != 0) continue;
        const size_t at = index_->of(earlier);
        if (!entries_[at].drawn() || (!entry.lost() && --escapes_[at] > 0)) continue;
        entries_[at] =
            entry.lost() ? TableEntry::win(entry.plies() + 1) : TableEntry::loss(entry.plies() + 1);
        settled.push_back(earlier);
      }
    }
  }

  const TableIndex* index_;
  std::vector<TableEntry> entries_;
  std::vector<uint8_t> escapes_;  // the moves not yet known to lose
};

}  // namespace

std::vector<TableEntry> solve_endings(const TableIndex& index,
                                      const std::function<void(double)>& on_progress) {
  // A material's work grows about twentyfold with each piece.
  const auto work_of = [](const Material& material) { return std::pow(20.0, material.pieces()); };
  std::map<std::pair<int, int>, std::vector<Material>> stages;
  double total = 0;
  for (const Material& material : index.materials()) {
    stages[{material.pieces(), material.men()}].push_back(material);
    total += work_of(material);
  }
  Solver solver(index);
  double done = 0;
  for (const auto& stage : stages) {
    Levels levels;
    double work = 0;
    for (const Material& material : stage.second) {
      work += work_of(material);
      add_placements(material, levels);
    }
    for (const auto& level : levels) {
      tbb::parallel_for_each(level.second, [&](const Placement& men) { solver.solve(men); });
      on_progress((done += work / static_cast<double>(levels.size())) / total);
    }
  }
  return solver.take();
}

}  // namespace kingmaker::checkers

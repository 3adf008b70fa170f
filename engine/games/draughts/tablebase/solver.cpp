// Only kings can move back, so the positions that share a placement of the men form a small game
// of their own, whose other moves all lead to placements that are solved already. Placements whose
// men have advanced equally far cannot reach each other, and are solved in parallel.
#include "engine/games/draughts/tablebase/solver.hpp"

#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <climits>
#include <deque>
#include <map>
#include <optional>

#include "engine/games/draughts/moves.hpp"

namespace kingmaker::draughts {
namespace {

/// Seat 0 has the own pieces of the balance's material.
struct Placement {
  Bitboard first;  // seat 0's men
  Bitboard second;
  bool symmetric;  // turning the board round and swapping the colours changes nothing
};

/// Placements by how far their men have advanced, furthest first.
using Levels = std::map<int, std::vector<Placement>, std::greater<>>;

/// Of two placements that mirror each other, and so share their entries, it has only one.
Levels levels_of(const Geometry& board, const Balance& balance) {
  Levels levels;
  for_each_placement(board, balance.material(), [&](Bitboard first, Bitboard second) {
    const Bitboard opposite = board.turned(second);
    if (balance.even() && first > opposite) return;
    int advance = 0;
    for (const Bitboard men : {first, opposite}) {
      for (const int at : SetBits(men)) advance += board.row_of(at);
    }
    levels[advance].push_back({first, second, balance.even() && first == opposite});
  });
  return levels;
}

/// Solves one placement.
class Solver {
 public:
  Solver(const Variant& variant, const Balance& balance, const Solved& solved, Entry* entries)
      : variant_(&variant),
        balance_(&balance),
        solved_(&solved),
        entries_(entries),
        settled_(variant.quiet_limit + 1) {}

  void solve(const Placement& men) {
    const Position bare{men.first, men.second};
    slices_ = {entries_ + balance_->slice_of(bare, false),
               entries_ + balance_->slice_of(bare.passed(), !balance_->even())};
    escapes_.resize(balance_->slice_size() * (men.symmetric ? 1 : 2));
    escapes_of_ = {escapes_.data(), &escapes_[escapes_.size() - balance_->slice_size()]};
    for_each_position(*variant_->board, balance_->material(), men.first, men.second,
                      [&](const Position& position) {
                        begin(position);
                        if (!men.symmetric) begin(position.passed());
                      });
    // Results pass backwards in order of distance. One that is beyond the limit is a draw.
    for (int plies = 0; plies < variant_->quiet_limit; ++plies) {
      if (!settled_[plies]) continue;
      for (const Position& position : *settled_[plies]) pass_back(position, plies);
      settled_[plies].reset();
    }
  }

 private:
  /// What the captures and the moves of men offer.
  struct Survey {
    int escapes = 0;  // the moves not known to lose, those of kings among them
    int quickest_win = INT_MAX;
    int slowest_loss = 0;
  };

  Entry entry_of(const Position& position) const {
    if (position.own == 0) return Entry::loss(0);
    return balance_->holds(material_of(position)) ? entries_[balance_->index_of(position)]
                                                  : (*solved_)(position);
  }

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
      const Entry reply = entry_of(next);
      const int plies = 1 + (hunt_goes_on(*variant_, next) ? reply.plies() : 0);
      if (reply.drawn() ||
          reply.plies() > plies_left(*variant_, next)[pacing_count(*variant_, next)]) {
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

  void begin(const Position& position) {
    const Survey found = survey(position);
    const size_t at = balance_->place_in_slice(position);
    escapes_of_[position.mover][at] = static_cast<uint8_t>(found.escapes);
    if (found.quickest_win < INT_MAX) {
      settle(position, at, Entry::win(found.quickest_win));
    } else if (found.escapes == 0) {
      settle(position, at, Entry::loss(found.slowest_loss));
    }
  }

  void settle(const Position& position, size_t at, Entry entry) {
    slices_[position.mover][at] = entry;
    if ((position.enemy & position.kings) == 0) return;
    auto& alike = settled_[entry.plies()];
    (alike ? *alike : alike.emplace()).push_back(position);
  }

  /// Tells each position that reaches this one by a king's step.
  void pass_back(const Position& position, int plies) {
    const Entry entry = slices_[position.mover][balance_->place_in_slice(position)];
    if (entry.plies() != plies) return;  // a quicker win has been found since
    const Position waiting = position.passed();
    const Bitboard empty = variant_->board->all & ~position.occupied();
    for (const int king : SetBits(waiting.own & waiting.kings)) {
      for (const int step : variant_->board->steps) {
        Bitboard from = stepped(bit(king), step) & empty;
        for (; from != 0; from = variant_->kings_fly ? stepped(from, step) & empty : 0) {
          const Bitboard change = bit(king) | from;
          tell({waiting.own ^ change, waiting.enemy, waiting.kings ^ change, waiting.mover}, entry);
        }
      }
    }
  }

  void tell(const Position& earlier, Entry reply) {
    const size_t at = balance_->place_in_slice(earlier);
    const Entry known = slices_[earlier.mover][at];
    const int plies = reply.plies() + 1;
    const bool open = known.drawn() || (reply.lost() && !known.lost() && known.plies() > plies);
    if (!open || can_capture(*variant_, earlier)) return;
    if (reply.lost()) return settle(earlier, at, Entry::win(plies));
    if (--escapes_of_[earlier.mover][at] > 0) return;
    const int slowest = earlier.both_have_kings() ? survey(earlier).slowest_loss : 0;
    settle(earlier, at, Entry::loss(std::max(plies, slowest)));
  }

  const Variant* variant_;
  const Balance* balance_;
  const Solved* solved_;
  Entry* entries_;
  std::array<Entry*, 2> slices_{};  // by mover
  std::vector<uint8_t> escapes_;
  std::array<uint8_t*, 2> escapes_of_{};
  std::vector<std::optional<std::deque<Position>>> settled_;  // by distance
};

}  // namespace

std::vector<Entry> solve_balance(const Variant& variant, const Balance& balance,
                                 const Solved& solved,
                                 const std::function<void(double)>& on_progress) {
  std::vector<Entry> entries(balance.size());
  const Levels levels = levels_of(*variant.board, balance);
  double done = 0;
  for (const auto& level : levels) {
    tbb::parallel_for_each(level.second, [&](const Placement& men) {
      Solver(variant, balance, solved, entries.data()).solve(men);
    });
    on_progress(++done / static_cast<double>(levels.size()));
  }
  return entries;
}

}  // namespace kingmaker::draughts

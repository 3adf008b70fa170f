// Only kings can move back, so the positions that share a placement of the men form a small game
// of their own, whose other moves all lead to placements that are solved already. Placements whose
// men have advanced equally far cannot reach each other, and are solved in parallel. With many
// kings there are few placements, so the positions of a large one are shared among threads too.
#include "engine/games/draughts/tablebase/solver.hpp"

#include <algorithm>
#include <atomic>
#include <climits>
#include <map>
#include <mutex>

#include "engine/games/draughts/moves.hpp"
#include "io/host.hpp"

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

/// Positions whose results have yet to be passed back.
class Frontier {
 public:
  using Batch = std::vector<Position>;

  void add(const Position& position, int plies) {
    constexpr size_t kLargestBatch = 512;
    std::vector<Batch>& batches = by_distance_[plies];
    if (batches.empty() || batches.back().size() == kLargestBatch) batches.emplace_back();
    batches.back().push_back(position);
  }

  void add(Frontier&& other) {
    for (auto& [plies, batches] : other.by_distance_)
      std::ranges::move(batches, std::back_inserter(by_distance_[plies]));
  }

  int least_distance() const {
    return by_distance_.empty() ? INT_MAX : by_distance_.begin()->first;
  }
  std::vector<Batch> take_nearest() {
    return std::move(by_distance_.extract(by_distance_.begin()).mapped());
  }

 private:
  std::map<int, std::vector<Batch>> by_distance_;
};

/// Solves one placement.
class Solver {
 public:
  Solver(const Variant& variant, const Balance& balance, const Solved& solved, Entry* entries)
      : variant_(&variant), balance_(&balance), solved_(&solved), entries_(entries) {}

  void solve(const Placement& men) {
    const Position bare{men.first, men.second};
    slices_ = {entries_ + balance_->slice_of(bare, false),
               entries_ + balance_->slice_of(bare.passed(), !balance_->even())};
    escapes_.resize(balance_->slice_size() * (men.symmetric ? 1 : 2));
    escapes_of_ = {escapes_.data(), &escapes_[escapes_.size() - balance_->slice_size()]};
    const Bitboard vacant = variant_->board->all & ~bare.occupied();
    std::vector<Bitboard> own_kings;
    for_each_set(vacant, balance_->material().own_kings,
                 [&](Bitboard kings) { own_kings.push_back(kings); });
    for_each(own_kings, [&](Bitboard own, Frontier& found) {
      for_each_set(vacant & ~own, balance_->material().enemy_kings, [&](Bitboard enemy) {
        const Position position{men.first | own, men.second | enemy, own | enemy};
        begin(position, found);
        if (!men.symmetric) begin(position.passed(), found);
      });
    });

    // Results pass backwards in order of distance. One that is beyond the limit is a draw.
    for (int plies = 0; (plies = frontier_.least_distance()) < variant_->quiet_limit;) {
      for_each(frontier_.take_nearest(), [&](const Frontier::Batch& batch, Frontier& found) {
        for (const Position& position : batch) pass_back(position, plies, found);
      });
    }
  }

 private:
  /// What the captures and the moves of men offer.
  struct Survey {
    int escapes = 0;  // the moves not known to lose, those of kings among them
    int quickest_win = INT_MAX;
    int slowest_loss = 0;
  };

  /// Calls `work` with each item, and with a frontier for the positions that it settles.
  template <class Item, class Work>
  void for_each(const std::vector<Item>& items, const Work& work) {
    constexpr size_t kLargeSlice = 10'000;
    if (balance_->slice_size() < kLargeSlice) {
      for (const Item& item : items) work(item, frontier_);
      return;
    }
    const size_t parts = std::min<size_t>(items.size(), size_t{4} * available_threads());
    parallel_for(parts, [&](size_t part) {
      Frontier found;
      for (size_t at = part * items.size() / parts; at < (part + 1) * items.size() / parts; ++at)
        work(items[at], found);
      const std::scoped_lock lock(mutex_);
      frontier_.add(std::move(found));
    });
  }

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

  void begin(const Position& position, Frontier& settled) {
    const Survey found = survey(position);
    const size_t at = balance_->place_in_slice(position);
    escapes_of_[position.mover][at] = static_cast<uint8_t>(found.escapes);
    if (found.quickest_win < INT_MAX) {
      settle(position, at, Entry::win(found.quickest_win), settled);
    } else if (found.escapes == 0) {
      settle(position, at, Entry::loss(found.slowest_loss), settled);
    }
  }

  std::atomic_ref<uint16_t> code_of(const Position& position, size_t at) const {
    return std::atomic_ref(slices_[position.mover][at].code);
  }

  /// Several threads may find one win at once, and only the first passes it on.
  void settle(const Position& position, size_t at, Entry entry, Frontier& settled) {
    const bool is_news = code_of(position, at).exchange(entry.code) != entry.code;
    if (is_news && (position.enemy & position.kings) != 0) settled.add(position, entry.plies());
  }

  /// Tells each position that reaches this one by a king's step.
  void pass_back(const Position& position, int plies, Frontier& settled) {
    const Entry entry = slices_[position.mover][balance_->place_in_slice(position)];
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

  void tell(const Position& earlier, Entry reply, Frontier& settled) {
    const size_t at = balance_->place_in_slice(earlier);
    const Entry known{code_of(earlier, at).load(std::memory_order_relaxed)};
    const int plies = reply.plies() + 1;
    const bool open = known.drawn() || (reply.lost() && !known.lost() && known.plies() > plies);
    if (!open || can_capture(*variant_, earlier)) return;
    if (reply.lost()) return settle(earlier, at, Entry::win(plies), settled);
    if (--std::atomic_ref(escapes_of_[earlier.mover][at]) > 0) return;
    const int slowest = earlier.both_have_kings() ? survey(earlier).slowest_loss : 0;
    settle(earlier, at, Entry::loss(std::max(plies, slowest)), settled);
  }

  const Variant* variant_;
  const Balance* balance_;
  const Solved* solved_;
  Entry* entries_;
  std::array<Entry*, 2> slices_{};  // by mover
  std::vector<uint8_t> escapes_;
  std::array<uint8_t*, 2> escapes_of_{};
  Frontier frontier_;
  std::mutex mutex_;
};

}  // namespace

std::vector<Entry> solve_balance(const Variant& variant, const Balance& balance,
                                 const Solved& solved, const Progress& on_progress) {
  std::vector<Entry> entries(balance.size());
  const Levels levels = levels_of(*variant.board, balance);
  double done = 0;
  for (const auto& level : levels) {
    parallel_for(level.second.size(), [&](size_t index) {
      Solver(variant, balance, solved, entries.data()).solve(level.second[index]);
    });
    on_progress(++done / static_cast<double>(levels.size()));
  }
  return entries;
}

void in_solving_order(std::span<const Balance> balances,
                      const std::function<void(const Balance&, const Progress&)>& solve,
                      const Progress& on_progress, double done) {
  constexpr double kShareOfMemory = 0.125;
  std::map<std::pair<int, int>, std::vector<const Balance*>> stages;
  double total = done;
  double largest = 1;
  for (const Balance& balance : balances) {
    stages[{balance.material().pieces(), balance.material().men()}].push_back(&balance);
    total += static_cast<double>(balance.size());
    largest = std::max(largest, static_cast<double>(balance.size()));
  }
  const double at_once = std::min(kShareOfMemory * usable_bytes() / (largest * sizeof(Entry)),
                                  available_threads() / 2.0);
  std::mutex mutex;
  const auto solve_one = [&](const Balance& balance) {
    double told = 0;
    solve(balance, [&](double part) {
      const std::scoped_lock lock(mutex);
      done += (part - std::exchange(told, part)) * static_cast<double>(balance.size());
      on_progress(std::min(done / total, 1.0));
    });
  };
  for (const auto& entry : stages) {
    const std::vector<const Balance*>& stage = entry.second;
    std::atomic<size_t> next = 0;
    parallel_for(std::max(static_cast<int>(at_once), 1), [&](size_t) {
      for (size_t index = next++; index < stage.size(); index = next++) solve_one(*stage[index]);
    });
  }
}

}  // namespace kingmaker::draughts

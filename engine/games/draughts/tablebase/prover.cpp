#include "engine/games/draughts/tablebase/prover.hpp"

#include <algorithm>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>
#include <vector>

#include "engine/games/draughts/moves.hpp"
#include "engine/random.hpp"

namespace kingmaker::draughts {
namespace {

/// A position without its counts.
struct Setting {
  explicit Setting(const Position& position)
      : own(position.own), enemy(position.enemy), kings(position.kings << 1 | position.mover) {}
  bool operator==(const Setting&) const = default;

  Bitboard own;
  Bitboard enemy;
  Bitboard kings;
};

struct SettingHash {
  size_t operator()(const Setting& setting) const {
    return scramble(scramble(scramble(setting.own) + setting.enemy) + setting.kings);
  }
};

/// More time never spoils a win. So a win holds wherever every count has at least `bound` left, and
/// a failure wherever none has more.
struct Finding {
  static Finding win_in(int plies) { return filled(true, plies); }
  static Finding never() { return filled(false, kUncounted); }
  static Finding filled(bool won, int plies) {
    Finding finding{won, {}};
    finding.bound.fill(plies);
    return finding;
  }

  bool covers(const ByCount& left) const {
    return std::ranges::equal(
        bound, left, [&](int limit, int plies) { return won ? plies >= limit : plies <= limit; });
  }

  /// Narrows it to where the other holds too.
  void join(const Finding& other) {
    std::ranges::transform(bound, other.bound, bound.begin(), [&](uint8_t one, uint8_t another) {
      return won ? std::max(one, another) : std::min(one, another);
    });
  }

  bool won;
  ByCount bound;
};

}  // namespace

class Prover::Search {
 public:
  Search(const Variant& variant, Solved entries)
      : variant_(&variant), entries_(std::move(entries)) {}

  /// What is found with barred positions holds for this game alone, until the next capture or move
  /// of a man. From there on `unbarred` serves.
  Search(Search& unbarred, std::span<const Position> barred)
      : variant_(unbarred.variant_), entries_(unbarred.entries_), unbarred_(&unbarred) {
    for (const Position& position : barred) {
      barred_.emplace_back(position);
      if (const Entry entry = entries_(position); !entry.drawn())
        nearest_barred_ = std::min(nearest_barred_, entry.plies());
    }
  }

  size_t size() const {
    const std::shared_lock lock(mutex_);
    return found_.size();
  }

  /// The distance is the least that the pacing count may have left for the win to hold.
  Entry entry_of(const Position& position) {
    const Entry entry = entries_(position);
    if (entry.drawn()) return entry;
    const int winner = entry.lost() ? 1 - position.mover : position.mover;
    ByCount left = plies_left(*variant_, position);
    if (!prove(position, entry, left, winner).won) return {};
    uint8_t& plies = left[pacing_count(*variant_, position)];
    plies = entry.plies();
    while (!prove(position, entry, left, winner).won) ++plies;
    return entry.lost() ? Entry::loss(plies) : Entry::win(plies);
  }

 private:
  struct Step {
    Position next;
    Entry entry;
  };

  /// Whether `winner` wins with so many plies left. The position's own counts do not matter.
  Finding prove(const Position& position, Entry entry, const ByCount& left, int winner,
                bool believed = false) {
    if (entry.drawn() || entry.lost() == (position.mover == winner)) return Finding::never();
    if (entry.plies() == 0) return Finding::win_in(0);
    const int pacing = pacing_count(*variant_, position);
    for (int count = 0; count < std::ssize(left); ++count) {
      const int needed = count == pacing ? entry.plies() : 1;
      if (left[count] >= needed) continue;
      Finding late = Finding::never();
      late.bound[count] = needed - 1;
      return late;
    }
    // The table's own moves only shorten the distance, so they meet no position with a longer one.
    if (believed || (entry.plies() <= std::min<int>(left[0], nearest_barred_) &&
                     !has_unpaced_count(*variant_, position)))
      return Finding::win_in(entry.plies());
    const Setting setting(position);
    {
      const std::shared_lock lock(mutex_);
      for (auto [known, end] = found_.equal_range(setting); known != end; ++known) {
        if (known->second.covers(left)) return known->second;
      }
    }
    const Finding finding = try_moves(position, left, winner);
    const std::scoped_lock lock(mutex_);
    return found_.emplace(setting, finding)->second;
  }

  Finding try_moves(const Position& position, const ByCount& left, int winner) {
    const bool winning = position.mover == winner;
    Finding all = winning ? Finding::never() : Finding::win_in(0);
    for (const Step& step : steps_from(position)) {
      const Finding found = prove_step(step, left, winner);
      if (found.won == winning) return found;
      all.join(found);
    }
    return all;
  }

  /// The quickest first.
  std::vector<Step> steps_from(const Position& position) const {
    Moves moves;
    generate(*variant_, position, moves);
    std::vector<Step> steps;
    steps.reserve(moves.size());
    for (const Move& move : moves) {
      const Position next = after(*variant_, position, move);
      steps.push_back({next, next.own == 0 ? Entry::loss(0) : entries_(next)});
    }
    std::ranges::sort(steps, {}, [&](const Step& step) {
      const bool goes_on = step.next.quiet_plies > 0 || hunt_goes_on(*variant_, step.next);
      return std::pair(goes_on ? step.entry.plies() : 0, step.entry.plies());
    });
    return steps;
  }

  /// `left` and the finding are those of the position before the step.
  Finding prove_step(const Step& step, const ByCount& left, int winner) {
    const Position& next = step.next;
    if (std::ranges::count(barred_, Setting(next)) > 0) return Finding::never();
    const ByCount counted = plies_counted(next);
    ByCount then = plies_left(*variant_, next);
    for (size_t count = 0; count < then.size(); ++count) {
      if (counted[count] > 0) then[count] = left[count] - 1;
    }
    Search& search = next.quiet_plies > 0 ? *this : *unbarred_;
    Finding found = search.prove(next, step.entry, then, winner, is_fresh(next));
    for (size_t count = 0; count < then.size(); ++count) {
      const uint8_t restarted = found.won ? 1 : kUncounted;
      found.bound[count] = counted[count] > 0 ? one_more(found.bound[count]) : restarted;
    }
    return found;
  }

  const Variant* variant_;
  Solved entries_;
  Search* unbarred_ = this;
  std::vector<Setting> barred_;
  int nearest_barred_ = kUncounted;
  mutable std::shared_mutex mutex_;
  std::unordered_multimap<Setting, Finding, SettingHash> found_;
};

Prover::Prover(const Variant& variant, Solved entries)
    : search_(std::make_unique<Search>(variant, std::move(entries))) {}

Prover::~Prover() = default;

Entry Prover::entry_of(const Position& position, std::span<const Position> barred) const {
  return barred.empty() ? search_->entry_of(position) : Search(*search_, barred).entry_of(position);
}

size_t Prover::size() const { return search_->size(); }

}  // namespace kingmaker::draughts

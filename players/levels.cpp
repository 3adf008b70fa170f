#include "players/levels.hpp"

#include <array>

#include "engine/random.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace kingmaker {
namespace {

constexpr auto kLevels = std::to_array<Level>({
    {"child", "Child", 0.9, 2, false, 550},
    {"learner", "Learner", 0.7, 3, false, 720},
    {"beginner", "Beginner", 0.6, 10, false, 820},
    {"novice", "Novice", 0.45, 10, false, 950},
    {"social", "Social", 0.33, 14, false, 1080},
    {"casual", "Casual", 0.25, 20, false, 1220},
    {"keen", "Keen", 0.1, 20, false, 1360},
    {"improver", "Improver", 0.03, 35, false, 1490},
    {"club", "Club", 0, 60, false, 1610},
    {"league", "League", 0, 110, false, 1740},
    {"county", "County", 0, 220, false, 1910},
    {"national", "National", 0, 550, false, 2060},
    {"expert", "Expert", 0, 1500, true, 2190},
    {"master", "Master", 0, 6000, true, 2310},
    {"grandmaster", "Grandmaster", 0, 50000, true, 2430},
    {"full", "Full strength", 0, 0, true, 2520},
});
constexpr Level kAdaptive{"adaptive", "Follows your results", 0, 0, false, 0};

class Fallible final : public Player {
 public:
  Fallible(std::unique_ptr<Player> searcher, const Rules& rules, const Level& level)
      : searcher_(std::move(searcher)),
        glance_(rules.baseline({.hash_megabytes = 1})),
        level_(level) {}

  void new_game(uint64_t seed) override {
    random_ = Random(substream(seed, 2));
    searcher_->new_game(seed);
    glance_->new_game(seed);
  }

  Thought think(const Board& board, const Limits& limits) override {
    Limits narrow = limits;
    narrow.nodes = std::min(level_.nodes, limits.nodes > 0 ? limits.nodes : level_.nodes);
    if (limits.analyse || level_.oversight == 0 || board.move_count() == 1)
      return searcher_->think(board, narrow);
    const std::vector<int> safe = safe_moves(board, limits.excluded);
    std::vector<int> seen;
    for (const int move : safe) {
      if (random_.uniform() >= level_.oversight) seen.push_back(move);
    }
    if (seen.empty()) seen.push_back(safe[random_.below(static_cast<int>(safe.size()))]);
    narrow.excluded.clear();
    for (int move = 0; move < board.move_count(); ++move) {
      if (std::ranges::count(seen, move) == 0) narrow.excluded.push_back(move);
    }
    return searcher_->think(board, narrow);
  }

 private:
  /// Those that lose nothing to the captures that they force, or the least bad if all do.
  std::vector<int> safe_moves(const Board& board, std::vector<int> excluded) {
    constexpr int kMostOfPiece = 70;
    Limits look{.depth = 1, .analyse = true, .excluded = std::move(excluded)};
    std::vector<int> safe;
    int least = board.score(board.mover()) - kMostOfPiece;
    while (std::ssize(look.excluded) < board.move_count()) {
      const Thought next = glance_->think(board, look);
      least = safe.empty() ? std::min(least, next.score - kMostOfPiece) : least;
      if (next.score < least) break;
      safe.push_back(next.move);
      look.excluded.push_back(next.move);
    }
    return safe;
  }

  std::unique_ptr<Player> searcher_;
  std::unique_ptr<Player> glance_;
  Level level_;
  Random random_;
};

}  // namespace

std::span<const Level> levels() { return kLevels; }

const Level& level_named(std::string_view id) {
  if (id == kAdaptive.id) return kAdaptive;
  std::vector<std::string> ids;
  for (const Level& level : kLevels) {
    if (level.id == id) return level;
    ids.emplace_back(level.id);
  }
  throw UsageError("there is no level '{}'; the levels are {} and {}", excerpt(id), join(ids, ", "),
                   kAdaptive.id);
}

std::unique_ptr<Player> Level::played_by(std::unique_ptr<Player> searcher,
                                         const Rules& rules) const {
  return std::make_unique<Fallible>(std::move(searcher), rules, *this);
}

const Level& first_adaptive_level() { return level_named("beginner"); }

const Level& level_after(const Level& level, Outcome outcome, int persons_seat) {
  const int step = outcome.won_by(persons_seat) ? 1 : outcome.decisive() ? -1 : 0;
  return kLevels[std::clamp<ptrdiff_t>(&level - kLevels.data() + step, 0, kLevels.size() - 1)];
}

}  // namespace kingmaker

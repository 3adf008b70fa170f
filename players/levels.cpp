#include "players/levels.hpp"

#include <array>

#include "engine/random.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace kingmaker {
namespace {

constexpr auto kLevels = std::to_array<Level>({
    {"child", "Child", 0.9, 2, false, 0},
    {"a", "A", 0.75, 2, false, 0},
    {"beginner", "Beginner", 0.6, 10, false, 0},
    {"b", "B", 0.42, 10, false, 0},
    {"casual", "Casual", 0.25, 20, false, 0},
    {"c", "C", 0.1, 20, false, 0},
    {"club", "Club", 0, 60, false, 0},
    {"d", "D", 0, 200, false, 0},
    {"e", "D", 0, 500, false, 0},
    {"expert", "Expert", 0, 1500, true, 0},
    {"master", "Master", 0, 15000, true, 0},
    {"full", "Full strength", 0, 0, true, 0},
});
constexpr Level kAdaptive{"adaptive", "Follows your results", 0, 0, false, 0};

class Fallible final : public Player {
 public:
  Fallible(std::unique_ptr<Player> searcher, const Rules& rules, double oversight)
      : searcher_(std::move(searcher)),
        glance_(rules.baseline({.hash_megabytes = 1})),
        oversight_(oversight) {}

  void new_game(uint64_t seed) override {
    random_ = Random(substream(seed, 2));
    searcher_->new_game(seed);
    glance_->new_game(seed);
  }

  Thought think(const Board& board, const Limits& limits) override {
    if (limits.analyse || board.move_count() == 1) return searcher_->think(board, limits);
    const std::vector<int> safe = safe_moves(board, limits.excluded);
    std::vector<int> seen;
    for (const int move : safe) {
      if (random_.uniform() >= oversight_) seen.push_back(move);
    }
    if (seen.empty()) seen.push_back(safe[random_.below(static_cast<int>(safe.size()))]);
    Limits narrow = limits;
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
  double oversight_;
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
  if (oversight == 0) return searcher;
  return std::make_unique<Fallible>(std::move(searcher), rules, oversight);
}

const Level& first_adaptive_level() { return level_named("beginner"); }

const Level& level_after(const Level& level, Outcome outcome, int persons_seat) {
  const int step = outcome.won_by(persons_seat) ? 1 : outcome.decisive() ? -1 : 0;
  return kLevels[std::clamp<ptrdiff_t>(&level - kLevels.data() + step, 0, kLevels.size() - 1)];
}

}  // namespace kingmaker

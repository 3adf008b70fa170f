#include "arena/openings.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <cstdlib>
#include <unordered_set>

#include "engine/random.hpp"

namespace kingmaker {
namespace {

/// Distinct positions `plies` deep, found by random walks until there are `most` or no more turn
/// up.
std::vector<Opening> sample_openings(const Rules& rules, int plies, size_t most) {
  constexpr int kPatience = 3000;
  Random random(plies);
  std::vector<Opening> found;
  std::unordered_set<uint64_t> seen;
  for (int misses = 0; found.size() < most && misses < kPatience; ++misses) {
    const auto board = rules.start();
    while (board->plies() < plies && !board->outcome().finished()) {
      board->play(random.below(board->move_count()));
    }
    if (board->outcome().finished() || !seen.insert(board->key()).second) continue;
    found.push_back({"", board->history()});
    misses = 0;
  }
  return found;
}

std::vector<Opening> balanced(const Rules& rules, const std::vector<Opening>& candidates,
                              size_t most) {
  const GameInfo& game = rules.info();
  tbb::enumerable_thread_specific<std::unique_ptr<Player>> judges(
      [&] { return rules.baseline({.hash_megabytes = 1}); });
  std::vector<Opening> kept;
  for (std::span rest(candidates); !rest.empty() && kept.size() < most;) {
    const std::span block = rest.first(std::min(most - kept.size(), rest.size()));
    rest = rest.subspan(block.size());
    std::vector<int> scores(block.size());
    tbb::parallel_for(size_t{0}, block.size(), [&](size_t index) {
      Player& judge = *judges.local();
      judge.new_game(0);
      scores[index] =
          judge.think(*block[index].board(rules), {.depth = game.balance_depth, .analyse = true})
              .score;
    });
    for (size_t index = 0; index < block.size(); ++index) {
      if (std::abs(scores[index]) <= game.balance_margin) kept.push_back(block[index]);
    }
  }
  return kept;
}

}  // namespace

std::vector<Opening> generate_openings(const Rules& rules, int count) {
  constexpr int kMostExtraPlies = 12;
  constexpr size_t kCandidatesEach = 20;
  const auto wanted = static_cast<size_t>(count);
  const int shortest = rules.info().opening_plies;
  std::vector<Opening> best;
  // The first pass spares the judging of lengths that cannot be enough.
  for (const size_t least_candidates : {wanted, size_t{0}}) {
    for (int plies = shortest; plies <= shortest + kMostExtraPlies; ++plies) {
      const std::vector<Opening> candidates =
          sample_openings(rules, plies, kCandidatesEach * wanted);
      if (candidates.size() < least_candidates) continue;
      std::vector<Opening> kept = balanced(rules, candidates, wanted);
      if (kept.size() == wanted) return kept;
      if (kept.size() > best.size()) best = std::move(kept);
    }
  }
  return best;
}

}  // namespace kingmaker

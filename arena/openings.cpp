#include "arena/openings.hpp"

#include <algorithm>
#include <cstdlib>
#include <unordered_set>

#include "arena/best_play.hpp"
#include "engine/random.hpp"
#include "io/error.hpp"
#include "io/host.hpp"
#include "players/book.hpp"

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

/// Calls `work` with each index below `count`, and a baseline that remembers nothing.
void judge_each(const Rules& rules, size_t count,
                const std::function<void(size_t, Player&)>& work) {
  std::atomic<size_t> next = 0;
  parallel_for(available_threads(), [&](size_t) {
    const auto judge = rules.baseline({.hash_megabytes = 1});
    for (size_t index = next++; index < count; index = next++) {
      judge->new_game(0);
      work(index, *judge);
    }
  });
}

std::vector<Opening> balanced(const Rules& rules, const std::vector<Opening>& candidates,
                              size_t most) {
  const GameInfo& game = rules.info();
  std::vector<Opening> kept;
  for (std::span rest(candidates); !rest.empty() && kept.size() < most;) {
    const std::span block = rest.first(std::min(most - kept.size(), rest.size()));
    rest = rest.subspan(block.size());
    std::vector<int> scores(block.size());
    judge_each(rules, block.size(), [&](size_t index, Player& judge) {
      scores[index] = judge
                          .think(*block[index].board(rules),
                                 {.depth = game.ladder.balance_depth, .analyse = true})
                          .score;
    });
    for (size_t index = 0; index < block.size(); ++index) {
      if (std::abs(scores[index]) <= game.ladder.balance_margin) kept.push_back(block[index]);
    }
  }
  return kept;
}

std::vector<Opening> starts_with_own_dice(int count) {
  std::vector<Opening> openings(count);
  for (int index = 0; index < count; ++index) openings[index].dice = index;
  return openings;
}

}  // namespace

std::vector<Opening> generate_openings(const Rules& rules, int count) {
  if (rules.info().has_chance) return starts_with_own_dice(count);
  constexpr int kMostExtraPlies = 12;
  constexpr size_t kCandidatesEach = 20;
  const auto wanted = static_cast<size_t>(count);
  const int shortest = rules.info().ladder.opening_plies;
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

namespace {

struct Candidate {
  Opening opening;
  int tilt = -1;  ///< How far from even the baseline finds it; negative if it is decided.
};

/// Two to four times as long as the shortest level opening.
std::unique_ptr<Board> random_walk(const Rules& rules, uint64_t seed) {
  Random random(seed);
  const int shortest = std::max(rules.info().ladder.opening_plies, 1);
  const int plies = 2 * shortest + random.below(2 * shortest + 1);
  auto board = rules.start();
  while (board->plies() < plies && !board->outcome().finished())
    board->play(random.below(board->move_count()));
  return board;
}

/// Shallow searches first, which turn most walks away for next to nothing.
int tilt_of(const Board& board, Player& judge) {
  const GameInfo& game = board.info();
  int tilt = 0;
  for (const int depth : {(game.ladder.balance_depth + 2) / 3, game.ladder.balance_depth}) {
    tilt = std::abs(judge.think(board, {.depth = depth, .analyse = true}).score);
    if (tilt > game.ladder.balance_margin) return -1;
  }
  return tilt;
}

}  // namespace

std::vector<Opening> sharp_openings(const Rules& rules, int count, const std::atomic<bool>* stop) {
  if (rules.info().has_chance) return starts_with_own_dice(count);
  constexpr size_t kBlock = 128;
  constexpr int kPatience = 3000;
  std::unordered_set<uint64_t> seen;
  std::vector<Opening> found;
  uint64_t walks = 0;
  for (int misses = 0;
       std::ssize(found) < count && misses < kPatience && (stop == nullptr || !*stop);) {
    std::vector<Candidate> block;
    while (block.size() < kBlock && ++misses < kPatience) {
      const auto board = random_walk(rules, substream(0, walks++));
      if (!board->outcome().finished() && seen.insert(board->key()).second)
        block.push_back({{"", board->history()}});
    }
    judge_each(rules, block.size(), [&](size_t index, Player& judge) {
      block[index].tilt = tilt_of(*block[index].opening.board(rules), judge);
    });
    // The more unbalanced half of those that are undecided, whatever the scale of the game's
    // scores.
    std::erase_if(block, [](const Candidate& each) { return each.tilt < 0; });
    std::ranges::stable_sort(block, {}, [](const Candidate& each) { return -each.tilt; });
    block.resize((block.size() + 1) / 2);
    Random(walks).shuffle(block);
    for (Candidate& each : block) found.push_back(std::move(each.opening));
    if (!block.empty()) misses = 0;
  }
  found.resize(std::min<size_t>(found.size(), count));
  return found;
}

std::vector<Opening> ballots(const SharedRules& rules) {
  const SharedBook book = Book::shipped(rules);
  if (!book) {
    throw UsageError("the ballots come from the shipped book, and {} has none",
                     rules->info().label());
  }
  std::vector<Opening> found;
  std::unordered_set<uint64_t> seen;
  for (const std::string& barred : rules->info().barred_openings)
    seen.insert(parse_opening(*rules, barred).board(*rules)->key());
  const auto walk = [&](const auto& self, Board& board) -> void {
    if (!seen.insert(board.key()).second) return;
    if (board.plies() == rules->info().ladder.opening_plies) {
      const std::vector<Thought> lines = book->lines(board);
      if (!lines.empty() && best_play(lines[0], board).value_or(BestPlay()).outcome().drawn())
        found.push_back({"", board.history()});
      return;
    }
    for (int move = 0; move < board.move_count(); ++move) {
      board.play(move);
      self(self, board);
      board.undo();
    }
  };
  walk(walk, *rules->start());
  return found;
}

}  // namespace kingmaker

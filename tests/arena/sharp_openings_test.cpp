#include "arena/openings.hpp"

#include <tbb/task_arena.h>

#include <set>

#include "arena/match.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

std::vector<std::string> positions_of(const Rules& rules, const std::vector<Opening>& openings) {
  std::vector<std::string> positions;
  positions.reserve(openings.size());
  for (const Opening& opening : openings) positions.push_back(opening.board(rules)->fen());
  return positions;
}

TEST(SharpOpenings, AreDistinctAndTheSameOnAnyNumberOfThreadsInEveryGame) {
  for (const std::string& game : game_names()) {
    const SharedRules rules = make_rules(game);
    std::vector<std::string> many = positions_of(*rules, sharp_openings(*rules, 24));
    EXPECT_EQ(std::set(many.begin(), many.end()).size(), 24) << game;
    many.resize(5);
    EXPECT_EQ(
        positions_of(*rules, tbb::task_arena(1).execute([&] { return sharp_openings(*rules, 5); })),
        many)
        << game;
  }
}

TEST(SharpOpenings, AreFurtherFromEvenThanTheUsualOnesButNotDecided) {
  const SharedRules rules = make_rules("checkers");
  const auto judge = rules->baseline({.hash_megabytes = 1});
  const auto total_tilt = [&](const std::vector<Opening>& openings) {
    int total = 0;
    for (const Opening& opening : openings) {
      const int tilt =
          std::abs(judge->think(*opening.board(*rules), {.depth = 5, .analyse = true}).score);
      total += tilt < 100 ? tilt : 0;  // a whole man is decided
    }
    return total;
  };
  EXPECT_GT(total_tilt(sharp_openings(*rules, 60)),
            3 * total_tilt(generate_openings(*rules, 60)) / 2);
}

TEST(Resigning, TakesTwoMovesOfEachSideThatAgreeOnTheWinner) {
  const auto loser_after = [](const std::vector<int>& scores) {
    const auto board = make_rules("connect-four")->start();
    Adjudicator adjudicator;
    std::optional<int> loser;
    for (const int score : scores) {
      loser = adjudicator.loser({.score = score, .score_reported = true}, *board);
      board->play(board->plies());
    }
    return loser;
  };
  EXPECT_EQ(loser_after({400, -400, 400, -400}), 1);
  EXPECT_EQ(loser_after({0, 400, -400, 400, -400}), 0);
  EXPECT_EQ(loser_after({400, -400, 400}), std::nullopt);
  EXPECT_EQ(loser_after({400, 400, 400, 400}), std::nullopt);
  EXPECT_EQ(loser_after({400, -400, 100, -400, 400}), std::nullopt);
}

}  // namespace
}  // namespace kingmaker

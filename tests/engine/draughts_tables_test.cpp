#include <numeric>

#include "engine/search/table_player.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

SharedRules tabled(const std::string& game) {
  const SharedRules rules = make_rules(game);
  return rules->with_tables({rules->info().automatic_table_pieces, BUILD_DIR "/test-cache"});
}

std::unique_ptr<Board> strewn_ending(const Rules& rules, Random& random) {
  const int count = rules.info().encoding.features / 4;
  std::vector<int> squares(count);
  std::iota(squares.begin(), squares.end(), 1);
  random.shuffle(squares);
  std::array<std::vector<std::string>, 2> sides;
  for (int piece = 0; piece < rules.info().automatic_table_pieces; ++piece) {
    const int side = piece < 2 ? piece : random.below(2);
    const bool king =
        random.below(2) == 0 || (side == 0 ? squares[piece] > count - 5 : squares[piece] <= 5);
    sides[side].push_back(fmt::format("{}{}", king ? "K" : "", squares[piece]));
  }
  return rules.board(
      fmt::format("{}:B{}:W{}", "BW"[random.below(2)], join(sides[0], ","), join(sides[1], ",")));
}

/// -1, 0 or 1.
int worth_for(int seat, const Board& board) {
  const Outcome outcome = board.outcome().finished() ? board.outcome() : board.verdict().outcome;
  EXPECT_TRUE(outcome.finished()) << board.fen();
  return outcome.drawn() ? 0 : outcome.won_by(seat) ? 1 : -1;
}

class DraughtsTables : public testing::TestWithParam<const char*> {};

TEST_P(DraughtsTables, EveryValueFollowsFromThoseOfTheSuccessorsAndWinsAreWon) {
  const SharedRules rules = tabled(GetParam());
  Random random(3);
  std::map<int, int> met;
  for (int trial = 0; trial < 20'000; ++trial) {
    const auto board = strewn_ending(*rules, random);
    const int seat = board->mover();
    const int worth = worth_for(seat, *board);
    int best = -1;
    for (int move = 0; move < board->move_count(); ++move) {
      board->play(move);
      best = std::max(best, worth_for(seat, *board));
      board->undo();
    }
    ASSERT_EQ(worth, best) << board->fen();
    ++met[worth];
    if (worth == 0 || trial > 2000) continue;
    while (!board->outcome().finished()) board->play(best_known_move(*board));
    ASSERT_EQ(worth_for(seat, *board), worth) << board->rewound()->fen();
  }
  for (const int worth : {-1, 0, 1}) EXPECT_GT(met[worth], 1000);
}

INSTANTIATE_TEST_SUITE_P(Each, DraughtsTables, testing::ValuesIn(kNewerDraughts),
                         [](const auto& test) { return test.param; });

TEST(DraughtsEndings, ThreeKingsCatchOneOnlyIfItIsOffTheLongDiagonalAndTimeIsLeft) {
  const SharedRules rules = tabled("russian");
  EXPECT_EQ(worth_for(0, *rules->board("W:WKa1,Kc1,Ke1:BKb8")), 1);
  EXPECT_EQ(worth_for(0, *rules->board("W:WKa1,Kc1,Ke1:BKb8:C0,26,0,0,0")), 0);
  EXPECT_EQ(worth_for(0, *rules->board("W:WKa3,Kc1,Ke1:BKh8")), 0);
}

TEST(DraughtsEndings, TheLargeBoardHasOnePieceFewer) {
  const Scratch cache;
  const SharedRules rules = make_rules("international");
  EXPECT_ERROR(rules->with_tables({4, cache.path()}), "build --pieces 4 --game international");
  EXPECT_ERROR(rules->with_tables({5, cache.path(), true}), "2 to 4 pieces");
}

}  // namespace
}  // namespace kingmaker

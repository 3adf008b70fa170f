#include "arena/game_check.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

void expect_perft(const Rules& rules, const std::vector<uint64_t>& leaves) {
  for (int depth = 1; depth <= std::ssize(leaves); ++depth)
    EXPECT_EQ(rules.start()->perft(depth), leaves[depth - 1]) << depth;
}

SharedRules kalah(const std::string& capture = "empty") {
  return make_rules("kalah", {{"capture", capture}});
}
SharedRules star(int players = 2) {
  return make_rules("chinese-checkers", {{"players", std::to_string(players)}});
}

TEST(Kalah, PerftIsAsPublishedForBothCaptureRules) {
  expect_perft(*kalah("standard"),
               {6, 35, 185, 942, 4690, 23233, 114430, 563055, 2763490, 13519607});
  expect_perft(*kalah(), {6, 35, 185, 942, 4685, 23169, 113959, 559885, 2743126, 13394138});
}

TEST(Kalah, ALastStoneInTheStoreEarnsAnotherTurn) {
  EXPECT_EQ(board_after(*kalah(), "", "3")->fen(), "S:4,4,0,5,5,5,1:4,4,4,4,4,4,0");
  EXPECT_EQ(board_after(*kalah(), "", "S4")->mover(), 1);
}

TEST(Kalah, OnlyEmptyCaptureTakesAStoneWithNothingOpposite) {
  const char* fen = "S:1,0,0,0,0,3,20:4,0,0,0,0,0,20";
  EXPECT_EQ(board_after(*kalah(), fen, "1")->fen(), "N:0,0,0,0,0,3,21:4,0,0,0,0,0,20");
  EXPECT_EQ(board_after(*kalah("standard"), fen, "1")->fen(), "N:0,1,0,0,0,3,20:4,0,0,0,0,0,20");
}

TEST(Kalah, ALapSkipsTheOpponentsStoreButNotTheEmptiedPit) {
  EXPECT_EQ(board_after(*kalah(), "S:13,1,1,1,1,1,10:1,1,1,1,1,5,10", "1")->fen(),
            "N:0,2,2,2,2,2,18:2,2,2,2,2,0,10");
}

TEST(Kalah, AnEmptyRowEndsTheGameAndEqualStoresDraw) {
  EXPECT_TRUE(board_after(*kalah(), "S:0,0,0,0,0,1,23:4,0,0,0,0,0,20", "6")->outcome().drawn());
  EXPECT_TRUE(board_after(*kalah(), "S:0,0,0,0,0,1,22:5,0,0,0,0,0,20", "6")->outcome().won_by(1));
}

TEST(Kalah, RefusesBadOptionsAndPositions) {
  EXPECT_ERROR(make_rules("kalah", {{"stones", "7"}}), "from 3 to 6");
  EXPECT_ERROR(make_rules("kalah", {{"players", "3"}}), "no option 'players'");
  EXPECT_ERROR(kalah()->board("S:4,4,4,4,4,4,1:4,4,4,4,4,4,0"), "49 stones");
}

TEST(ChineseCheckers, PerftIsAsPublishedForTheOpenStar) {
  expect_perft(*star(), {14, 196, 4760, 115600, 3188520});
}

TEST(ChineseCheckers, SeatsGoClockwiseFromTheTop) {
  const std::string top = "a1,b1,b2,c1,c2,c3,d1,d2,d3,d4";
  const std::string upper_right = "e10,e11,e12,e13,f10,f11,f12,g10,g11,h10";
  const std::string lower_right = "j10,k10,k11,l10,l11,l12,m10,m11,m12,m13";
  const std::string bottom = "n1,n2,n3,n4,o1,o2,o3,p1,p2,q1";
  const std::string lower_left = "j1,k1,k2,l1,l2,l3,m1,m2,m3,m4";
  EXPECT_EQ(star(2)->start()->fen(), join({"R", top, bottom, "0"}, ":"));
  EXPECT_EQ(star(3)->start()->fen(), join({"R", top, lower_right, lower_left, "0"}, ":"));
  EXPECT_EQ(star(4)->start()->fen(), join({"R", top, upper_right, bottom, lower_left, "0"}, ":"));
}

TEST(ChineseCheckers, PegsLeftAtHomeDoNotKeepTheOtherSeatFromWinning) {
  const auto board = board_after(
      *star(), "R:m5,n2,n3,n4,o1,o2,o3,p1,p2,i1:q1,g1,g2,g3,g4,g5,g6,g7,g8,g9", "m5-n1");
  EXPECT_TRUE(board->outcome().won_by(0));
  EXPECT_FALSE(board->capped());
}

TEST(ChineseCheckers, FillingAnotherSeatsGoalWinsForThatSeat) {
  EXPECT_TRUE(
      board_after(*star(), "G:q1,n2,n3,n4,o1,o2,o3,p1,p2,i1:m5,g1,g2,g3,g4,g5,g6,g7,g8,g9", "m5-n1")
          ->outcome()
          .won_by(0));
}

TEST(ChineseCheckers, AtTheCapTheLeastDistanceLeftWins) {
  const std::string start = star()->start()->fen();
  const std::string late = start.substr(0, start.size() - 1) + "298";
  const auto ahead = board_after(*star(), late, "c1-e5 n1-m5");
  EXPECT_TRUE(ahead->outcome().won_by(0));
  EXPECT_TRUE(ahead->capped());
  EXPECT_TRUE(board_after(*star(), late, "d1-e5 n1-m5")->outcome().drawn());
}

TEST(ChineseCheckers, ASeatWithNoMovePasses) {
  // Green and Blue hold both rows in front of Red, but for the holes that no hop reaches.
  const auto board = board_after(*star(3),
                                 "R:a1,b1,b2,c1,c2,c3,d1,d2,d3,d4:e5,e6,e7,e8,e9,f4,f5,f6,f7,f8:f9,"
                                 "i1,i2,i3,i4,i5,i6,i7,i8,i9");
  EXPECT_THAT(board->move_texts(), ElementsAre("pass"));
  board->play(board->parse_move("pass"));
  EXPECT_EQ(board->mover(), 1);
}

class Invariants : public testing::TestWithParam<size_t> {
 protected:
  /// Calls `check` on each unfinished position of some random games.
  void in_random_games(const std::function<void(Board&)>& check) const {
    Random random(GetParam());
    for (int positions = 0; positions < 1500 && !HasFailure();) {
      const auto board = rules->start();
      for (; !board->outcome().finished() && !HasFailure(); ++positions) {
        ASSERT_GT(board->move_count(), 0);
        ASSERT_LT(board->plies(), 10'000);
        check(*board);
        board->play(random.below(board->move_count()));
      }
      ASSERT_TRUE(board->outcome().drawn() || board->outcome().winner() < rules->info().seats());
    }
  }

  SharedRules rules = all_variants()[GetParam()];
};

TEST_P(Invariants, CheckGameFindsNothing) {
  const GameCheck check = check_game(rules, 3000, GetParam());
  for (const Failure& failure : check.failures)
    ADD_FAILURE() << failure.explanation << " in " << failure.fen;
  EXPECT_GE(check.positions, 3000);
}

TEST_P(Invariants, EveryMoveChangesTheKeyAndCanBeTakenBack) {
  in_random_games([&](Board& board) {
    const std::string fen = board.fen();
    const uint64_t key = board.key();
    uint64_t replies = 0;
    for (int move = 0; move < board.move_count(); ++move) {
      board.play(move);
      EXPECT_NE(board.key(), key);
      EXPECT_LT(board.mover(), rules->info().seats());
      replies += board.move_count();
      board.undo();
    }
    EXPECT_EQ(board.fen(), fen);
    EXPECT_EQ(board.perft(2), replies);
  });
}

INSTANTIATE_TEST_SUITE_P(EveryVariant, Invariants,
                         testing::Range(size_t{0}, all_variants().size()));

}  // namespace
}  // namespace kingmaker

#include "engine/games/draughts/variant.hpp"
#include "engine/games/list.hpp"
#include "tests/support/plain_draughts.hpp"

namespace kingmaker {
namespace {

std::unique_ptr<Board> game_at(const char* game, std::string_view fen,
                               std::string_view moves = "") {
  return board_after(*make_rules(game), fen, moves);
}

class DraughtsFamily : public testing::TestWithParam<const char*> {};

// Gathered by Rein Halbersma from the draughts forums. Depth 8 is the first at which Russian and
// Pool differ, and the Italian positions are Ed Gilbert's.
TEST(Draughts, PerftIsAsPublished) {
  for (const auto& [game, fen, depth, leaves] :
       {std::tuple{"international", "", 7, 1'049'442},
        {"international", "B:W6,9,10,11,20,21,22,23,30,K31,33,37,41,42,43,44,46:BK17,K24", 6,
         629'010},
        {"international", "W:W25,27,28,30,32,33,34,35,37,38:B12,13,14,16,18,19,21,23,24,26", 11,
         377'436},
        {"russian", "", 8, 929'899},
        {"brazilian", "", 8, 907'830},
        {"pool", "", 8, 929'896},
        {"italian", "", 8, 828'783},
        {"italian", "W:W17,18,20,22,23,24,26,27,30:B1,3,5,6,9,11,14,15,16", 11, 628'686},
        {"italian", "B:WK6,17,20,21,22,30:B1,3,5,9,25,28", 7, 389'809}})
    EXPECT_EQ(game_at(game, fen)->perft(depth), leaves) << game << " " << fen;
  EXPECT_EQ(draughts::rules_for(draughts::kAmerican, {})->start()->perft(10), 18'391'564);
}

TEST(Draughts, PerftAgreesWithEveryRowOfThePublicTable) {
  SKIP_WITHOUT_DATA();
  std::map<std::string, int> rows;
  for (const auto& row : data_rows("perft-more.tsv")) {
    ++rows[row[0]];
    EXPECT_EQ(game_at(row[0].c_str(), row[1] == "start" ? "" : row[1])->perft(std::stoi(row[2])),
              std::stoull(row[3]))
        << row[0] << " " << row[1] << " " << row[2];
  }
  for (const char* game : kNewerDraughts) EXPECT_GE(rows[game], 11) << game;
  EXPECT_EQ(rows["connect-four"], 9);
}

// The tables of American checkers are solved with the family's generator, so it is tested too.
TEST_P(DraughtsFamily, MovesAndTheirTextsAgreeWithAPlainGenerator) {
  const std::string game = GetParam();
  const SharedRules rules =
      game == "checkers" ? draughts::rules_for(draughts::kAmerican, {}) : make_rules(game);
  Random random(16);
  int long_captures = 0;
  for (int trial = 0; trial < 400; ++trial) {
    PlainDraughts plain(game, random);
    for (int ply = 0; ply < 15; ++ply) {
      SCOPED_TRACE(plain.fen());
      const auto board = rules->board(plain.fen());
      const std::vector<PlainDraughts::Path> paths = plain.paths();
      std::map<std::string, int> moves;
      for (const auto& path : paths) {
        const int move = board->parse_move(plain.text(path.stops));
        ASSERT_EQ(moves.emplace(plain.identity(path), move).first->second, move);
        ASSERT_EQ(board->parse_move(board->move_text(move)), move);
        board->play(move);
        ASSERT_EQ(board->fen(), plain.after(path).fen()) << plain.text(path.stops);
        board->undo();
      }
      ASSERT_EQ(board->move_count(), moves.size());
      ASSERT_EQ(board->must_capture(), !paths.empty() && !paths[0].victims.empty());
      if (paths.empty()) break;
      long_captures += paths[0].victims.size() > 2 ? 1 : 0;
      plain = plain.after(paths[random.below(static_cast<int>(paths.size()))]);
    }
  }
  EXPECT_GT(long_captures, 20);
}

INSTANTIATE_TEST_SUITE_P(Each, DraughtsFamily,
                         testing::Values("checkers", "international", "russian", "brazilian",
                                         "pool", "italian"),
                         [](const auto& test) { return test.param; });

TEST(Draughts, EachGameStartsWithItsOwnColourOnItsOwnSquares) {
  for (const auto& [game, fen, move] :
       {std::tuple{"international", "W:W31-50:B1-20", "32-28"},
        {"russian", "W:W21-32:B1-12", "c3-d4"},
        {"brazilian", "W:Wa1,c1,e1,g1,b2,d2,f2,h2,a3,c3,e3,g3:B1-12", "a3-b4"},
        {"pool", "B:W21-32:B1-12", "11-15"},
        {"italian", "W:W21-32:B1-12", "24-20"}}) {
    EXPECT_EQ(game_at(game, fen)->key(), game_at(game, "")->key()) << game;
    EXPECT_THAT(game_at(game, "")->move_texts(), testing::Contains(move));
  }
  EXPECT_THAT(game_at("italian", "")->diagram(0),
              HasSubstr("|(b)   (b)   (b)   (b)   |  | 1     2 "));
  EXPECT_THAT(game_at("russian", "")->diagram(0), HasSubstr("|a1    c1    e1    g1    |\n  +"));
  EXPECT_THAT(game_at("international", "")->diagram(1),
              HasSubstr("| 5     4     3     2     1    |\n  +"));
}

TEST(Draughts, AManOnTheFarRowInMidCaptureGoesOnAsEachGameSays) {
  const char* fen = "W:Wb6:Bc7,f6,e7";
  EXPECT_EQ(game_at("brazilian", "W:Wb6:Bc7,e7", "b6xf6")->fen(), "B:Wf6:B");
  EXPECT_EQ(game_at("russian", "W:Wb6:Bc7,e7", "b6:f6")->fen(), "B:WKf6:B");
  EXPECT_THAT(game_at("russian", "W:Wb6:Bc7,f6")->move_texts(),
              UnorderedElementsAre("b6:g5", "b6:h4"));
  EXPECT_EQ(game_at("brazilian", fen, "b6xd8")->fen(), "B:WKd8:Be7,f6");
}

// The example of the PDN 3.0 standard.
TEST(Draughts, ACaptureIsWrittenInFullOnlyIfAnotherHasItsEnds) {
  const auto board = game_at("international", "W:WK47:B14,19,29,31,42");
  EXPECT_THAT(board->move_texts(), UnorderedElementsAre("47x38x24x13x36", "47x38x20x9x36"));
  EXPECT_ERROR(board->parse_move("47x36"), "ambiguous");
  for (const char* loose : {"47x24x36", "47x33x24x13x36"})
    EXPECT_EQ(board->move_text(board->parse_move(loose)), "47x38x24x13x36");
  EXPECT_THAT(game_at("international", "W:WK47:B19,29,31,42")->move_texts(), ElementsAre("47x36"));
}

TEST(Draughts, AFlyingKingMayLandAnywhereOnTheWayToItsNextVictim) {
  const auto board = game_at("international", "W:WK46:B37,14,1");
  std::vector<std::string> ways;
  for (const auto& route : board->routes(board->parse_move("46x5")))
    ways.push_back(join(route, " "));
  EXPECT_THAT(ways, ElementsAre("46 32 5", "46 28 5", "46 23 5", "46 19 5"));
}

TEST(Draughts, RussianMovesMayBeShortOrHaveCyrillicLetters) {
  for (const char* typed : {"cd4", "C3-D4", "c3d4", "22-18", "\u04413-d4"})
    EXPECT_EQ(game_at("russian", "", typed)->fen(), game_at("russian", "", "c3-d4")->fen())
        << typed;
  EXPECT_EQ(game_at("russian", "", "cd4 fe5 d:f6")->history().size(), 3);
  EXPECT_ERROR(game_at("russian", "W:Wa2:Bh8"), "'a2' is not a dark square");
  EXPECT_ERROR(game_at("international", "W:W51:B1"), "from 1 to 50");
  EXPECT_ERROR(game_at("international", "W:W30-50:B1"), "White has more than 20");
  EXPECT_ERROR(game_at("italian", "W:W3:B9"), "White has an uncrowned man on 3");
}

/// The plies until a draw, if nothing is captured or crowned, no position repeats, and White moves
/// a man whenever the kings have had `patience` plies. A king on `stays` keeps to those squares.
int plies_to_a_draw(const char* game, const std::string& fen, int patience = 1000,
                    const std::string& stays = "") {
  const auto board = game_at(game, fen);
  const auto kings = [&] { return std::ranges::count(board->fen(), 'K'); };
  const auto first_kings = kings();
  std::set<uint64_t> seen{board->key()};
  const std::function<bool()> search = [&] {
    if (board->outcome().finished()) return board->outcome().drawn();
    const bool man_moves = board->mover() == 0 && board->quiet_plies() >= patience;
    for (int move = 0; move < board->move_count(); ++move) {
      const std::vector<std::string> route = board->route(move);
      if ((stays.find(route[0]) == std::string::npos) !=
          (stays.find(route[1]) == std::string::npos))
        continue;
      board->play(move);
      if (!board->must_capture() && kings() == first_kings &&
          (board->quiet_plies() == 0) == man_moves && seen.insert(board->key()).second && search())
        return true;
      board->undo();
    }
    return false;
  };
  return search() ? board->plies() : -1;
}

TEST(Draughts, EachFederationsCountsEndTheGame) {
  const std::string diagonal = "a1 b2 c3 d4 e5 f6 g7 h8";
  EXPECT_EQ(plies_to_a_draw("international", "W:WK47,K48:BK3,K4"), 50);
  EXPECT_EQ(plies_to_a_draw("international", "W:WK47,K48,K49,K50:BK1"), 50);
  EXPECT_EQ(plies_to_a_draw("international", "W:WK47,45,50:BK4", 8), 32);
  EXPECT_EQ(plies_to_a_draw("international", "W:WK47,50:BK4", 2), 10);
  for (const char* game : {"russian", "brazilian"}) {
    EXPECT_EQ(plies_to_a_draw(game, "W:WKc1,Ke1:BKd8,Kf8"), 30);
    EXPECT_EQ(plies_to_a_draw(game, "W:WKc1,Ke1:BKb8"), 10);
    EXPECT_EQ(plies_to_a_draw(game, "W:WKc1,Ke1,g1:BKh8", 1000, diagonal), 10);
    EXPECT_EQ(plies_to_a_draw(game, "W:Wa1,Kc1,Ke1:BKh8", 1000, diagonal), 30);
    EXPECT_EQ(plies_to_a_draw(game, "W:WKc1,Ke1,g1:BKb8", 1000, diagonal), 30);
    EXPECT_EQ(plies_to_a_draw(game, "W:WKc1,Ke1,Ka3,g1:BKb8", 10), 30);
    EXPECT_EQ(plies_to_a_draw(game, "W:WKc1,g1:BKd8,b8", 20), 60);
    EXPECT_EQ(plies_to_a_draw(game, "W:WKc1,g1,e1:BKd8,b8,f8", 20), 120);
  }
  EXPECT_EQ(plies_to_a_draw("pool", "W:WK30,K31:BK2,K3"), 60);
  EXPECT_EQ(plies_to_a_draw("pool", "W:WK30,K31,K21:BK1"), 26);
  EXPECT_EQ(plies_to_a_draw("pool", "B:WK30,K31,K21:BK1"), 25);
  EXPECT_EQ(plies_to_a_draw("italian", "W:WK30,K31:BK2,K3"), 80);
}

TEST(Draughts, ASavedPositionKeepsItsCounts) {
  const auto board = game_at("international", "W:WK47,50:BK4", "47-15 4-22 50-45 22-6");
  EXPECT_EQ(board->saved_fen(), "W:WK15,45:BK6:H1:C4,0,0,0,0");
  EXPECT_EQ(plies_to_a_draw("international", board->saved_fen()), 6);
}

TEST(Draughts, ItalianDrawsAtTheFourthOccurrenceAndTheOthersAtTheThird) {
  for (const auto& [game, rounds] : {std::pair{"italian", 3}, {"pool", 2}}) {
    const auto board = game_at(game, "W:WK31,29:BK2,4");
    for (int round = 0; round < rounds; ++round) {
      EXPECT_FALSE(board->outcome().finished()) << game;
      for (const char* move : {"31-27", "2-6", "27-31", "6-2"})
        board->play(board->parse_move(move));
    }
    EXPECT_TRUE(board->outcome().drawn()) << game;
  }
}

}  // namespace
}  // namespace kingmaker

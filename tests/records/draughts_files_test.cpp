#include "records/pdn/census.hpp"
#include "records/pdn/game_file.hpp"
#include "tests/support/records.hpp"

namespace kingmaker {
namespace {

TEST(DraughtsFiles, PublicFilesAreUnchangedByWritingAndReadingAgain) {
  SKIP_WITHOUT_DATA();
  std::vector<std::string> faults;
  for (const auto& [name, game, count] : {std::tuple{"candidate95", "checkers", 8},
                                          {"kurnik", "checkers", 4},
                                          {"campionato-assoluto-2005", "italian", 52}}) {
    const std::string text = contents(fmt::format(DATA_DIR "/pdn/other-variants/{}.pdn", name));
    std::vector<GameRecord> first = read(text, game);
    std::string written;
    std::erase_if(first, [&](const GameRecord& record) {
      if (record.fault) faults.push_back(describe_fault(record));
      if (!record.fault) written += to_pdn(record);
      return record.fault.has_value();
    });
    const std::vector<GameRecord> second = read(written);
    ASSERT_EQ(first.size(), count);
    ASSERT_EQ(second.size(), count);
    for (int index = 0; index < count; ++index) {
      EXPECT_EQ(moves_of(second[index]), moves_of(first[index]));
      EXPECT_EQ(second[index].result(), first[index].result());
    }
    EXPECT_EQ(cleaned(written), written);
  }
  // A game's last move gives only the ends of two captures, so nothing later can settle it.
  EXPECT_THAT(faults, ElementsAre(HasSubstr("game 46, line 753: ply 26: '3x26' is ambiguous")));
}

TEST(DraughtsFiles, AVariantTagNamesTheGameOfARecordThatHasNoGameType) {
  EXPECT_THAT(cleaned("[Variant \"Russian\"] 1. c3-d4 f6-g5 *"),
              testing::AllOf(HasSubstr("[GameType \"25\"]"), HasSubstr("1. c3-d4 f6-g5")));
  EXPECT_THAT(cleaned("[Variant \"American Pool\"] 1. 11-15 *"), HasSubstr("[GameType \"23\"]"));
  EXPECT_THAT(cleaned("[Variant \"Frisian\"] 1. 32-28 *", "international"),
              HasSubstr("Frisian is none"));
  EXPECT_FALSE(read("[Variant \"Single Corner\"] 1. 11-15 22-18 *").at(0).fault);
}

TEST(DraughtsFiles, AScoreAfterTheMovesIsNoMove) {
  const std::string start = "[Result \"2-6\"] [FEN \"B:W30:B2\"] ";
  EXPECT_THAT(moves_of(read(start + "2-6").at(0)), testing::IsEmpty());
  EXPECT_THAT(moves_of(read(start + "1. 2-6 30-25 2-6\n\n[Event \"next\"] *").at(0)),
              ElementsAre("2-6", "30-25"));
  EXPECT_THAT(moves_of(read(start + "1. 2-6 *").at(0)), ElementsAre("2-6"));
  for (const auto& [format, score] :
       {std::pair{"Plus draw", "1+ - 1-"}, {"Delfts", "1 1/2 - 1/2"}, {"Goes", "1.01-0.99"}}) {
    const std::string tags = fmt::format("[ResultFormat \"{}\"]\n[Result \"{}\"]\n", format, score);
    const std::vector<GameRecord> games = read(tags + "1. 32-28 " + score, "international");
    ASSERT_EQ(games.size(), 1);
    EXPECT_EQ(games[0].result(), "1/2-1/2");
    EXPECT_THAT(games[0].warnings, testing::IsEmpty());
    EXPECT_EQ(to_pdn(games[0]), tags + "[GameType \"20\"]\n\n1. 32-28 *\n\n");
  }
}

TEST(DraughtsFiles, APositionMayLeaveOutItsMoverASideOrEverything) {
  for (const auto& [text, fen] : {std::pair{"[FEN \"?\"] 1. 32-28 *", ""},
                                  {"[FEN \"?:W27:B13\"] *", "W:W27:B13"},
                                  {"[FEN \"?:W27:B13\"] 1... 13-18 *", "B:W27:B13"},
                                  {"[FEN \"W:WK33\"] *", "W:WK33:B"}}) {
    const GameRecord game = read(std::string("[GameType \"99\"] ") + text).at(0);
    EXPECT_EQ(describe_fault(game), "");
    EXPECT_EQ(game.tag("GameType"), "20");
    EXPECT_EQ(game.tag("FEN"), *fen == '\0' ? make_rules("international")->start()->fen() : fen);
  }
}

TEST(DraughtsFiles, AGameOfOverAThousandMovesIsReadAsItIsWritten) {
  std::string text = "[FEN \"B:WK32:BK1\"] ";
  for (int round = 0; round < 600; ++round) text += "1-5 32-28 5-1 {back} 28-32 ";
  const std::string written = cleaned(text + "*");
  EXPECT_THAT(written, HasSubstr("1200... 28-32"));
  EXPECT_EQ(cleaned(written), written);
}

constexpr const char* kMixedFile = R"([GameType "20,W,10,10,N2,0"]
1. 32-28 19-23 2. 28x19 14x23 1-0
[GameType "25"]
1. cd4 fe5 2. d:f6 g7xe5 0-1
[GameType "26"]
1. c3-d4 f6-e5 2. d4:f6 1-1
[GameType "22"]
1. 21-17 1-0
[GameType "23"]
1. 11-15 1-0
[GameType "23,W,8,8,A0,0"]
[FEN "W:Wc3:Bf6"]
1. c3-d4 1-0
[Event "?"]
1. 11-15 0-1
)";

TEST(DraughtsFiles, EachGameOfAMixedFileIsWrittenInItsOwnNotation) {
  EXPECT_EQ(cleaned(kMixedFile), R"([GameType "20,W,10,10,N2,0"]
[Result "2-0"]

1. 32-28 19-23 2. 28x19 14x23 *

[GameType "25"]
[Result "0-1"]

1. c3-d4 f6-e5 2. d4:f6 g7:e5 *

[GameType "26"]
[Result "1/2-1/2"]

1. c3-d4 f6-e5 2. d4xf6 *

[GameType "22"]
[Result "1-0"]

1. 21-17 *

[GameType "23"]
[Result "1-0"]

1. 11-15 *

[GameType "23,W,8,8,A0,0"]
[FEN "W:Wc3:Bf6"]
[Result "1-0"]

1. c3-d4 *

[Event "?"]
[Result "0-1"]

1. 11-15 *

)");
  EXPECT_EQ(cleaned(cleaned(kMixedFile)), cleaned(kMixedFile));
}

TEST(DraughtsFiles, WinsAreCountedByColourWhoeverStarts) {
  const Scratch folder;
  const Census census = take_census({folder.write("mixed.pdn", kMixedFile), make_rules("checkers")},
                                    {}, [](const std::string&) {});
  EXPECT_EQ(census.white_wins, 4);
  EXPECT_EQ(census.black_wins, 2);
  EXPECT_EQ(census.draws, 1);
}

TEST(DraughtsFiles, AGameWithoutItsTagNeedsToBeNamedOnlyOnce) {
  EXPECT_THAT(cleaned("1. 33-29 19-23 2. 35-30 1-1"), HasSubstr("--game"));
  EXPECT_EQ(cleaned("1. 33-29 1-1", "international"),
            "[GameType \"20\"]\n[Result \"1-1\"]\n\n1. 33-29 *\n\n");

  const Scratch folder;
  const Path path = folder.write("game.pdn", "[Event \"x\"]\n1. 33-29");
  const LastGame last = load_last_game(path, {make_rules("international"), Replayer::kAnyGame});
  EXPECT_EQ(continued_pdn(last.game, last.game.record, "\n"),
            "[Event \"x\"]\n[GameType \"20\"]\n1. 33-29\n*");
}

TEST(DraughtsFiles, ATagThatNamesNoGameHereSaysWhy) {
  EXPECT_THAT(cleaned("[GameType \"40\"]\n1. 32-28 *"), HasSubstr("is Frisian draughts"));
  EXPECT_THAT(cleaned("[GameType \"25,W,10,8,A0,0\"]\n1. c3-d4 *"), HasSubstr("another board"));
  EXPECT_THAT(cleaned("[GameType \"23,B,8,8,A1,1\"]\n1. c3-d4 *"), HasSubstr("Jamaican"));
}

}  // namespace
}  // namespace kingmaker

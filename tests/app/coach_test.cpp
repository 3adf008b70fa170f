#include "tests/support/command_line.hpp"

namespace kingmaker {
namespace {

using testing::Not;

// 21-17 gives a man away.
const std::string kGame = "11-15 23-18 9-14 18x11 8x15 21-17 14x21 24-20";

TEST_F(CommandLine, AnalysisShowsTheBookAndNamesTheOpening) {
  const std::string analyze = "analyze --moves '11-15 22-18' --player shipped,nodes=1000";
  const json found = json_of(analyze);
  EXPECT_EQ(found["opening"], "Single Corner");
  EXPECT_EQ(found["from_book"], true);
  EXPECT_EQ(found["book"][0]["move"], "15x22");
  EXPECT_EQ(found["book"][0]["verdict"], "draw");
  EXPECT_EQ(json_of(analyze + ",book=off")["book"].size(), 0);
  EXPECT_THAT(run(analyze).out, HasSubstr("Book: 15x22"));
  // This ballot is barred, since it loses a man.
  EXPECT_EQ(json_of("analyze --moves '9-14 21-17 14x21' --player shipped,nodes=1000")["verdict"],
            "loss");
}

TEST_F(CommandLine, AReviewLeadsWithTheDecidingMovesAndTheirReasons) {
  folder.write("g.pdn", "1. " + kGame + " *");
  const std::string text = run("analyze g.pdn").out;
  EXPECT_THAT(text, testing::StartsWith("% The opening is the Cross."));
  EXPECT_THAT(text, HasSubstr("White's 3... 21-17?? should have been"));
  EXPECT_THAT(text, HasSubstr("It allows 14x21, which wins a piece."));
  EXPECT_THAT(text, HasSubstr("1. 11-15 23-18 2. 9-14"));
  EXPECT_THAT(run("analyze g.pdn --figures").out, HasSubstr("1. 11-15 {Black "));
  EXPECT_THAT(run("analyze g.pdn --side Black").out, Not(HasSubstr("White's 3")));
  EXPECT_EQ(run("analyze g.pdn --side red").status, 2);
  const json entry = json_of("analyze g.pdn")["entries"][0];
  EXPECT_EQ(entry["deciding_plies"][0], 6);
  EXPECT_THAT(entry["moves"][5]["reason"].get<std::string>(), HasSubstr("wins a piece"));
  folder.write("read.pdn", text);
  EXPECT_EQ(run("pdn read.pdn").err, "");
}

TEST_F(CommandLine, AReasonNamesAWinThatIsAllowedOrMissedInAnyGame) {
  const json moves = json_of("analyze --game connect-four --moves '1 4 1 4 1 5 7'")["moves"];
  EXPECT_THAT(moves[5]["reason"].get<std::string>(),
              HasSubstr("It allows 1, which wins the game."));
  EXPECT_THAT(moves[6]["reason"].get<std::string>(),
              HasSubstr("It misses 1, which wins the game."));
}

// Only 23-19 saves White's last man.
TEST_F(CommandLine, ProblemsAreThoseThatAPersonMissedAndSolveTakesThem) {
  const auto game = [](const char* white, const char* move) {
    return fmt::format("[White \"{}\"] [FEN \"W:W23:B14\"] 1... {} *\n", white, move);
  };
  folder.write("missed.pdn", game("human", "23-18") + game("human", "23-18"));
  folder.write("found.pdn", game("Ann Lee", "23-19") + game("Bo", "23-18"));
  EXPECT_EQ(json_of("problems found.pdn --of lee --out book.pdn")["problems"], 0);
  EXPECT_EQ(json_of("problems missed.pdn --out book.pdn")["problems"], 1);
  EXPECT_THAT(contents(folder / "book.pdn"),
              testing::AllOf(HasSubstr("White to move and draw"), HasSubstr("23-18?")));
  const json solved = json_of("solve book.pdn");
  EXPECT_EQ(solved["positions"], 1);
  EXPECT_EQ(solved["errors"], 0);
  EXPECT_THAT(run("problems found.pdn --out book.pdn").err, HasSubstr("--overwrite"));
  EXPECT_EQ(run("problems found.pdn --out found.pdn --overwrite").status, 2);
}

TEST_F(CommandLine, ProblemsOfARunAreThoseThatItsNetworkGetsWrong) {
  json_of("train --game connect-four --games 100 --set probe.share=0 --out young");
  const json found =
      json_of("problems young --games 8 --player shipped,nodes=20000 --out book.pdn");
  ASSERT_GT(found["problems"], 3);
  EXPECT_EQ(json_of("solve book.pdn --player young,search=policy")["errors"], found["problems"]);
  EXPECT_EQ(json_of("solve book.pdn --game connect-four --player shipped,nodes=20000")["errors"],
            0);
}

TEST_F(CommandLine, TheAdaptiveLevelFollowsAPersonFromOneSittingToTheNext) {
  const std::string play =
      "KINGMAKER_CACHE=cache kingmaker play shipped,level=adaptive --game connect-four";
  EXPECT_THAT(shell(play, "resign\n").out,
              testing::AllOf(HasSubstr("(Beginner)"), HasSubstr("level Learner")));
  EXPECT_THAT(shell(play, "quit\n").out, HasSubstr("(Learner)"));
  folder.write("cache/connect-four.level",
               contents(SOURCE_DIR "/tests/formats/book-v1/connect-four.level"));
  EXPECT_THAT(shell(play, "quit\n").out, HasSubstr("(Club)"));
}

TEST_F(CommandLine, ABookThatIsInterruptedIsWholeAndIsContinued) {
  const std::string build = "book build --game kalah --player baseline,depth=6 --out k.book";
  const json first = json::parse(interrupt(build + " --time 1h --json", "k.book").out);
  const json second = json_of(build + " --time 0.3s");
  EXPECT_EQ(first["interrupted"], true);
  EXPECT_EQ(second["positions"].get<int>() - second["added"].get<int>(), first["positions"]);
  EXPECT_EQ(json_of("match baseline,depth=2,book=k.book random --game kalah --games 4")["games"],
            4);
}

}  // namespace
}  // namespace kingmaker

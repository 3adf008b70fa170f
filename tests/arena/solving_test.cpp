#include "arena/solving.hpp"

#include "engine/search/simple_players.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

/// Each problem as its set, its position, its moves and its result.
std::vector<std::string> problems_in(const std::string& text, const std::string& game = "checkers",
                                     const Notices& notices = {}) {
  const SharedRules rules = make_rules(game);
  std::vector<std::string> lines;
  for (const Problem& problem : parse_problems(rules, text, "file", "", notices)) {
    const auto board = problem.position.board(*rules);
    std::string line = problem.set + " " + board->fen();
    for (const int move : problem.best) line += " " + board->move_text(move);
    lines.push_back(line + " " + result_text(problem.result.value_or(Outcome()), 2));
  }
  return lines;
}

TEST(Problems, ATableReadsAlikeHoweverItIsSaved) {
  for (const char* text :
       {"fen\tvalue\tbest\nW:W21,22:B1\twin\t21-17 22-18\n",
        "\xEF\xBB\xBF"
        "Best,FEN,Value,note\r\n\"21-17, 22-18\",\"W:W21,22:B1\",Win,\"a \"\"b\"\"\"\r\n,,,\r\n",
        "Mine, from 2020\n\nfen; value; best;\nW:W21,22:B1 ; WIN ; 21–17 22–18;"})
    EXPECT_THAT(problems_in(text), ElementsAre("file W:W21,22:B1 21-17 22-18 0-1")) << text;
  EXPECT_THAT(problems_in("set\tfen\tmoves\tbest\nmine\tW:W22:B1\t22-18\t1-5"),
              ElementsAre("mine B:W18:B1 1-5 *"));
}

TEST(Problems, AFaultInATableIsNamedWithItsLine) {
  EXPECT_ERROR(problems_in("fen,best\nW:W21,22:B1,21-17"),
               "line 2: it has more cells than the header");
  EXPECT_ERROR(problems_in("fen\tbest\n\nW:W21:B1\t22-18"), "line 3: ");
  EXPECT_ERROR(problems_in("fen\tanswer\nW:W21:B1\t21-17"), "column named best or value");
  EXPECT_ERROR(problems_in("fen\tvalue\nW:W21:B1\twon"), "not 'won'");
  EXPECT_ERROR(problems_in("moves,best\n2.25258E+36,6", "connect-four"), "line 2: ");
  EXPECT_ERROR(problems_in("W:W21:B1\t21-17"), "no header with a column named fen or moves");
  EXPECT_ERROR(problems_in("fen\tbest\n"), "no problems");
  EXPECT_ERROR(problems_in("\r\n"), "it is empty");
}

TEST(Problems, ABooksAnswerIsItsFirstMoveOrElseItsResult) {
  std::vector<std::string> warnings;
  EXPECT_THAT(
      problems_in(
          "[FEN \"W:W22:B1\"]\n1... 22-18 (1... 22-17) 2. 1-5 *\n\n[FEN \"W:W22:B2\"]\n1/2-1/2\n\n"
          "[FEN \"W:W99:B2\"]\n1-0\n\n[FEN \"W:W22:B3\"]\n*\n",
          "checkers", {.warn = [&](const std::string& text) { warnings.push_back(text); }}),
      ElementsAre("file W:W22:B1 22-18 *", "file W:W22:B2 1/2-1/2"));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("game 3"), HasSubstr("left out")));
}

TEST(Solving, AResultIsJudgedByThePlayersChances) {
  const SharedRules rules = make_rules("checkers");
  // White takes the last man.
  const auto problems =
      parse_problems(rules, "fen\tvalue\nW:W18:B14\twin\nW:W18:B14\tdraw\n", "file");
  const SolveReport report =
      solve_problems(*rules, yardstick(rules, PlayerKind::kBaseline, 2), problems);
  ASSERT_EQ(report.misses.size(), 1);
  EXPECT_EQ(report.misses[0].line, 3);
  EXPECT_EQ(report.misses[0].answer, "win");
  EXPECT_ERROR(solve_problems(*rules, Entrant{"random", make_random_player}, problems),
               "gives only moves");
}

TEST(Solving, ARandomPlayerErrsAsOftenAsThePublicProblemsSay) {
  SKIP_WITHOUT_DATA();
  const SolveReport kalah =
      solve({.file = DATA_DIR "/problems/kalah.tsv", .player = "random", .game = {"kalah"}});
  EXPECT_EQ(kalah.total.positions, 304);
  EXPECT_NEAR(kalah.total.rate().mean, 0.56, 0.08);
  const SolveReport four = solve({.file = DATA_DIR "/problems/connect-four.tsv",
                                  .player = "random",
                                  .game = {"connect-four"}});
  EXPECT_THAT(four.sets, testing::AllOf(testing::SizeIs(6), testing::Each(testing::Field(
                                                                &ErrorCount::positions, 500))));
  double expected = 0;
  double variance = 0;
  for (const auto& row : data_rows("problems/connect-four.tsv")) {
    const int choices = make_rules("connect-four")->board(row[1])->move_count();
    const double chance = 1 - static_cast<double>(words(row[3]).size()) / choices;
    expected += chance;
    variance += chance * (1 - chance);
  }
  EXPECT_GT(expected, 500);
  EXPECT_NEAR(four.total.errors, expected, 4 * std::sqrt(variance));
}

}  // namespace
}  // namespace kingmaker

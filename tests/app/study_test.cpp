#include <poll.h>
#include <pty.h>
#include <sys/wait.h>

#include <csignal>
#include <set>

#include "tests/support/command_line.hpp"

namespace kingmaker {
namespace {

TEST_F(CommandLine, APositionGetsSeveralLinesPriorsAndAProof) {
  const json open = json_of("analyze --lines 4 --player shipped,depth=4");
  EXPECT_EQ(open["proven"], false);
  EXPECT_EQ(open["verdict"], "draw");
  EXPECT_THAT(open["certainty"].get<double>(), testing::AllOf(testing::Gt(0.5), testing::Lt(1)));
  std::set<std::string> moves;
  for (const json& line : open["lines"]) moves.insert(line["move"]);
  EXPECT_EQ(moves.size(), 4);
  EXPECT_EQ(open["lines"][0]["move"], open["move"]);
  double sum = 0;
  for (const json& prior : open["priors"]) sum += prior.get<double>();
  EXPECT_EQ(open["priors"].size(), 7);
  EXPECT_NEAR(sum, 1, 1e-4);
  // The First Position is won only with the opposition.
  EXPECT_THAT(run("analyze --fen W:WK19,K23:B12,K28").out, HasSubstr("Proven: White wins"));
  EXPECT_THAT(run("analyze --player shipped,depth=4 --fen B:WK19,K23:B12,K28").out,
              HasSubstr("Proven: a draw"));
  for (const char* player : {"baseline,depth=6", "shipped,sims=500,tablebase=off"})
    EXPECT_EQ(json_of(fmt::format("analyze --fen W:W18:B6,14 --player {}", player))["proven"],
              true);
}

TEST_F(CommandLine, ThePositionOfAnAnswerComesBackWithItsCounts) {
  const std::string fen = "W:WK6,K31:BK7:H79";
  folder.write("problems.tsv", "fen\tvalue\n" + fen + "\twin\n");
  EXPECT_EQ(json_of("moves --fen " + fen)["saved_fen"], fen);
  EXPECT_EQ(json_of("analyze --fen " + fen)["saved_fen"], fen);
  EXPECT_EQ(json_of("solve problems.tsv")["missed"][0]["saved_fen"], fen);
}

TEST_F(CommandLine, AnalysisUsesAndNamesTheLargestTablesAndAMatchKeepsTheUsualOnes) {
  const auto with_cache = [&](const std::string& arguments) {
    return shell("KINGMAKER_CACHE=cache kingmaker " + arguments + " --game international");
  };
  const std::string analyze = "analyze --player shipped,depth=1 --lines 1 --fen W:W28,33:B13,19";
  EXPECT_THAT(with_cache(analyze).out,
              testing::AllOf(HasSubstr("Chances"), HasSubstr("3-piece endgame tables")));
  with_cache("tablebase build --pieces 4");
  EXPECT_THAT(with_cache(analyze).out,
              testing::AllOf(HasSubstr("Proven"), HasSubstr("4-piece endgame tables")));
  const auto hub = [&](const std::string& mode) {
    const std::string squares = "eeeeeeeeeeeebeeeeebeeeeeeeeweeeeweeeeeeeeeeeeeeeee";
    folder.write("lines", fmt::format("pos pos=W{}\nlevel depth=1\ngo {}\n", squares, mode));
    return with_cache("hub <lines").out;
  };
  EXPECT_THAT(hub("analyze"), HasSubstr(" tables=4 "));
  EXPECT_THAT(hub("think"),
              testing::AllOf(HasSubstr("done move="), testing::Not(HasSubstr("tables="))));
  EXPECT_THAT(with_cache("match shipped,depth=1 random --games 2 --json").out,
              HasSubstr("\"tablebase\":3"));
  std::filesystem::resize_file(folder / "cache/international.v2/2m0k-2m0k.tablebase", 100);
  EXPECT_THAT(with_cache(analyze).err, HasSubstr("2m0k-2m0k.tablebase is damaged"));
}

TEST_F(CommandLine, FilesFromSitesHaveTheirRightFigures) {
  SKIP_WITHOUT_DATA();
  const auto rows = data_rows("pdn/from-sites/expected.tsv");
  EXPECT_EQ(rows.size(), 7);
  for (const auto& row : rows) {
    const Run read = run(fmt::format("pdn " DATA_DIR "/pdn/from-sites/{} --json{}", row[0],
                                     row[1] == "-" ? "" : " --game " + row[1]));
    const json census = json::parse(read.out);
    EXPECT_EQ(census["legal_games"].dump(), row[2]) << row[0];
    EXPECT_EQ(census["plies"].dump(), row[3]) << row[0];
    EXPECT_THAT(row[4], testing::AnyOf("-", census["white_wins"].dump())) << row[0];
    EXPECT_THAT(read.err, HasSubstr(row[5] == "-" ? "" : row[5])) << row[0];
  }
}

TEST_F(CommandLine, AListOfMovesOrOneGameOfAFileIsJudgedMoveByMoveTheSameEachTime) {
  const json typed = json_of("analyze --fen B:W23:B9 --moves '1. 9-14 23-18 2. 14x23 1-0'");
  ASSERT_EQ(typed["moves"].size(), 3);
  EXPECT_EQ(typed["moves"][1]["mark"], "??");
  EXPECT_EQ(typed["moves"][1]["best"], "23-19");
  EXPECT_EQ(typed["moves"][1]["after"]["loss"], 1);
  EXPECT_EQ(json_of("analyze --moves '11-15 22-18' --player baseline,depth=2")["move"], "15x22");
  EXPECT_THAT(run("analyze --moves '11-15 22-l8'").err, HasSubstr("'22-l8' is not a legal move"));
  folder.write("two.pdn", "1. 11-17 *\n\n1. 9-13 22-18 2. 12-16 24-20 *\n");
  const json second = json_of("analyze two.pdn --number 2");
  ASSERT_EQ(second["entries"].size(), 1);
  EXPECT_EQ(second["entries"][0]["moves"][3]["move"], "24-20");
  EXPECT_EQ(json_of("analyze two.pdn --number 2"), second);
  EXPECT_THAT(run("analyze two.pdn --number 3").err, HasSubstr("has 2 games"));
}

TEST_F(CommandLine, ABookOfPositionsIsAnalysedAndCheckedAgainstItsResults) {
  folder.write("book.pdn",
               "[Result \"0-1\"]\n[FEN \"W:WK19,K23:B12,K28\"]\n0-1\n\n"
               "[Result \"0-1\"]\n[FEN \"B:WK19,K23:B12,K28\"]\n0-1\n");
  const json book = json_of("analyze book.pdn --out noted.pdn");
  EXPECT_EQ(book["positions"], 2);
  EXPECT_EQ(book["entries"][0]["win"], 1);
  EXPECT_EQ(book["entries"][1]["draw"], 1);
  EXPECT_THAT(contents(folder / "noted.pdn"), HasSubstr("{Proven: White wins. Best: "));
  const json checked = json_of("solve noted.pdn");
  EXPECT_EQ(checked["proven"]["positions"], 2);
  EXPECT_EQ(checked["proven"]["errors"], 1);
  EXPECT_THAT(run("solve book.pdn").out, HasSubstr("proved draw, not loss"));
}

TEST_F(CommandLine, TheBoardIsFlippedByFlagOrCommand) {
  const auto start = make_rules("checkers")->start();
  const std::string shown = run("play random --flip <<<flip").out;
  const size_t turned = shown.find(start->diagram(1));
  ASSERT_NE(turned, std::string::npos);
  EXPECT_NE(shown.find(start->diagram(0), turned), std::string::npos);
}

/// The program on a terminal of its own.
class OnTerminal {
 public:
  explicit OnTerminal(const std::string& arguments) {
    winsize size{40, 100, 0, 0};
    int terminal = -1;
    const std::string script = "TERM=xterm exec '" BUILD_DIR "/kingmaker' " + arguments;
    child_ = ::forkpty(&terminal, nullptr, nullptr, &size);
    if (child_ == 0) ::_exit(::execlp("sh", "sh", "-c", script.c_str(), nullptr));
    terminal_ = Descriptor(terminal);
  }
  OnTerminal(const OnTerminal&) = delete;
  OnTerminal& operator=(const OnTerminal&) = delete;
  ~OnTerminal() {
    terminal_ = Descriptor();
    ::kill(child_, SIGKILL);
    ::waitpid(child_, nullptr, 0);
  }

  /// Types the keys, and reads on until `text` comes. Returns false if the program ends first.
  bool answers(std::string_view keys, std::string_view text) {
    if (!terminal_.write(keys)) return false;
    std::string seen;
    for (char byte = 0; !seen.ends_with(text); seen += byte) {
      pollfd output{terminal_.number(), POLLIN, 0};
      if (::poll(&output, 1, 60'000) <= 0 || ::read(terminal_.number(), &byte, 1) != 1)
        return false;
    }
    return true;
  }

 private:
  pid_t child_;
  Descriptor terminal_;
};

TEST(Terminal, ALineIsEditedAndRecalled) {
  OnTerminal game("play human human");
  ASSERT_TRUE(game.answers("", "Black> "));
  ASSERT_TRUE(
      game.answers("1-16\x7f"
                   "5\x1b[D\x1b[D\x1b[D1\r",
                   "White> "))
      << "11-15, with a rub-out and arrows";
  ASSERT_TRUE(game.answers("\x1b[A\r", "'11-15' is not a legal move"));
  ASSERT_TRUE(game.answers("", "White> "));
  EXPECT_TRUE(game.answers("\x04", "1. 11-15 *"));
}

TEST(Terminal, TheClockTicksWhileAMoveIsHalfTyped) {
  OnTerminal game("play human human --move-clock 1h");
  ASSERT_TRUE(game.answers("", "left)> "));
  ASSERT_TRUE(game.answers("11-",
                           "\x1b"
                           "7\rBlack (59:"));
  EXPECT_TRUE(game.answers("15\r", "White ("));
  EXPECT_TRUE(OnTerminal("play human human --move-clock 0.3s").answers("", "Black is out of time"));
}

}  // namespace
}  // namespace kingmaker

#include <condition_variable>
#include <csignal>
#include <thread>

#include "arena/match.hpp"
#include "engine/search/simple_players.hpp"
#include "io/process.hpp"
#include "players/hub/client.hpp"
#include "players/hub/message.hpp"
#include "players/hub/server.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

TEST(HubDialect, SpellsPositionsAndMovesAsPydraughtsDoes) {
  const SharedRules rules = make_rules("checkers");
  const HubDialect& dialect = require_hub_dialect(*rules);
  const auto board = checkers_at("B:W14,23,K32:B9,K1");
  EXPECT_EQ(dialect.position_text(*board), "WBeeeeeeeebeeeeeeeebeeeeweeeeeeeW");
  EXPECT_EQ(dialect.fen_of("WBeeeeeeeebeeeeeeeebeeeeweeeeeeeW"), board->fen());
  EXPECT_EQ(dialect.move_text(*board, 0), "9x27x14x23");
  EXPECT_EQ(dialect.parse_move(*board, "9x27x23x14"), 0);
  EXPECT_ERROR(dialect.parse_move(*board, "9x18x27"), "not a legal move");
  EXPECT_EQ(dialect.move_text(*checkers_at("B:W6,7,14,15:BK2"), 1), "2x2x6x7x14x15");
  EXPECT_ERROR(require_hub_dialect(*make_rules("kalah")), "does not apply to kalah");
}

class HubServerTest : public testing::Test {
 protected:
  void send(const std::vector<std::string>& lines) {
    for (const std::string& line : lines) server_.receive(line);
  }

  /// Waits for a line that begins with `start`, and drops it and those before it.
  std::string await(const std::string& start, const std::string& skipping = "none") {
    std::unique_lock lock(mutex_);
    const auto wanted = [&] {
      return std::ranges::find_if(lines_, [&](const std::string& line) {
        return line.starts_with(start) && !line.starts_with(skipping);
      });
    };
    if (!arrived_.wait_for(lock, std::chrono::minutes(1), [&] { return wanted() != lines_.end(); }))
      return "nothing";
    std::string line = *wanted();
    lines_.erase(lines_.begin(), wanted() + 1);
    return line;
  }

 private:
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::vector<std::string> lines_;
  HubServer server_{{PlayerSpec::parse("baseline,depth=2"), {"checkers"}, {}},
                    "1.0",
                    [this](const std::string& line) {
                      const std::scoped_lock lock(mutex_);
                      lines_.push_back(line);
                      arrived_.notify_all();
                    }};
};

TEST_F(HubServerTest, GreetsThinksAndReportsItsLine) {
  send({"hub", "no-such-command x=1", "init",
        "pos pos=Wbbbbbbbbbbbbeeeeeeeewwwwwwwwwwww moves=\"11-15 22-18\"", "level time=59 inc=1",
        "go think"});
  EXPECT_THAT(await("id"), HasSubstr("name=Kingmaker"));
  EXPECT_EQ(await("wait"), "wait");
  EXPECT_EQ(await("ready"), "ready");
  EXPECT_THAT(await("info"), HasSubstr("pv=\"15x22x18\""));
  EXPECT_EQ(await("done"), "done move=15x22x18");
}

TEST_F(HubServerTest, AnswersPingAndStopDuringAnEndlessSearch) {
  send({"level infinite", "go analyze", "ping"});
  EXPECT_EQ(await("pong"), "pong");
  send({"stop"});
  EXPECT_THAT(await("done"), HasSubstr("move="));
}

TEST_F(HubServerTest, PonderingOutlastsTheMoveTimeUntilAHitStartsTheClock) {
  send({"level move-time=0.001", "go ponder"});
  // A search reports only once it has run for 20 ms, or has ended.
  await("info");
  await("info");
  send({"ping"});
  EXPECT_THAT(await("", /*skipping=*/"info"), "pong");
  send({"ponder-hit"});
  EXPECT_THAT(await("done"), HasSubstr("move="));
}

TEST_F(HubServerTest, StopAndQuitAreHeardBehindCommandsThatWait) {
  send({"level move-time=100000", "go think", "new-game", "pos moves=11-15", "go think", "ping"});
  EXPECT_EQ(await("pong"), "pong");
  send({"stop"});
  EXPECT_THAT(await("done"), testing::ContainsRegex("move=(9|1[0-2])-"));
  EXPECT_THAT(await("done"), testing::ContainsRegex("move=2[1-4]-"));
  send({"go think", "pos", "quit"});
  EXPECT_THAT(await("done"), HasSubstr("move="));
}

TEST_F(HubServerTest, AWinIsAHundredLessAHundredthForEachPly) {
  const SharedRules rules = make_rules("checkers");
  const HubDialect& dialect = require_hub_dialect(*rules);
  for (const auto& [fen, score] :
       {std::pair{"B:W5:BK6", "score=99.99 "}, {"W:W9:BK1,K2", "score=-99.98 "}}) {
    send({"pos pos=" + dialect.position_text(*checkers_at(fen)), "level depth=6", "go analyze"});
    EXPECT_THAT(await("info"), HasSubstr(score));
    await("done");
  }
}

TEST(HubScores, GoBothWays) {
  EXPECT_EQ(score_from_hub(99.97), kWinScore - 3);
  EXPECT_EQ(score_from_hub(-99.9), 10 - kWinScore);
  EXPECT_EQ(score_from_hub(0.29), 29);
  EXPECT_EQ(hub_score({.score = kVerdictScore - 12}), 9988);
  EXPECT_EQ(hub_score({.score = kMaxEstimate}), 9000) << "an estimate is never taken for a win";
}

TEST_F(HubServerTest, NeverAnswersForAPositionThatItCouldNotRead) {
  send({"pos pos=Wbbb", "go think"});
  EXPECT_THAT(await("error"), HasSubstr("32 letters"));
  EXPECT_EQ(await("done"), "done");
}

TEST(HubClient, AMisbehavingEngineForfeitsIsRestartedAndDoesNotOutliveTheMatch) {
  for (const auto& [fault, cause] :
       std::map<std::string, std::string>{{"none", ""},
                                          {"crash", "exited"},
                                          {"hang", "within"},
                                          {"illegal", "not a legal move"},
                                          {"flood", "a line of over"}}) {
    const Scratch folder;
    const HubEngine engine{.command = {BUILD_DIR "/tests/fake_engine", fault, folder / "ids"},
                           .grace = fault == "hang" ? 1.0 : 60.0};
    std::vector<std::string> reports;
    const MatchResult result =
        play_match(make_rules("checkers"),
                   {{"outsider",
                     [&] { return make_hub_player(make_rules("checkers"), engine); },
                     {.seconds = 0.001}},
                    Entrant{"random", make_random_player}},
                   std::vector{Opening{"W:W21-32:B1-11"}},
                   {.on_forfeit = [&](const std::string& report) { reports.push_back(report); }});
    EXPECT_EQ(result.games, 2);
    EXPECT_EQ(result.entrants[0].forfeits, fault == "none" ? 0 : 2);
    EXPECT_EQ(reports.size(), result.entrants[0].forfeits);
    EXPECT_THAT(reports, testing::Each(HasSubstr(cause)));
    const std::string ids = contents(folder / "ids");
    EXPECT_EQ(words(ids).size(), fault == "none" ? 1 : 2);
    for (const std::string_view id : words(ids))
      EXPECT_NE(::kill(std::stoi(std::string(id)), 0), 0);
  }
}

TEST(HubClient, ASlowNewGameIsNotOnTheClock) {
  const Scratch folder;
  const auto player = make_hub_player(
      make_rules("checkers"),
      {.command = {BUILD_DIR "/tests/fake_engine", "slow", folder / "log"}, .grace = 60});
  player->new_game(1);
  EXPECT_THAT(contents(folder / "log"), HasSubstr("cleared"));
}

TEST(HubClient, StartsNoShell) {
  EXPECT_THAT(split_command("'my engine' $HOME; \"a b\"c"),
              ElementsAre("my engine", "$HOME;", "a bc"));
  EXPECT_ERROR(make_hub_player(make_rules("checkers"), {{"./no-such-engine"}}), "No such file");
}

}  // namespace
}  // namespace kingmaker

#include "arena/best_play.hpp"

#include "arena/analysis.hpp"
#include "arena/live_game.hpp"
#include "players/entrant.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

BestPlay verdict_of(const Thought& thought,
                    const Board& board = *checkers_at("W:WK14,K18,K23:BK1,K28")) {
  return best_play(thought, board).value_or(BestPlay());
}

TEST(BestPlay, OnlyANetworksGuessIsCalibrated) {
  const Value one_sided{.win = {0.01F, 0.3F}, .draw = 0.69F};
  EXPECT_EQ(verdict_of({.value = one_sided, .learned = true}).outcome(), Outcome::win_for(1));
  EXPECT_EQ(verdict_of({.value = one_sided}).outcome(), Outcome::draw());
  EXPECT_FLOAT_EQ(verdict_of({.value = one_sided}).certainty(), 0.69F);
  EXPECT_FALSE(best_play({}, *checkers_at("")));
}

TEST(BestPlay, TheSameLeadWinsAnEndingAndNotAnOpening) {
  const Thought ahead{.value = Value{.win = {0.42F, 0.18F}, .draw = 0.4F}, .learned = true};
  EXPECT_EQ(verdict_of(ahead).outcome(), Outcome::win_for(0));
  EXPECT_EQ(verdict_of(ahead, *checkers_at("")).outcome(), Outcome::draw());
}

TEST(BestPlay, OnlyAProofIsCertain) {
  Thought thought{.value = Value::of(Outcome::win_for(0)), .learned = true};
  const GameInfo game = make_rules("checkers")->info();
  EXPECT_EQ(verdict_text(verdict_of(thought), game), "Probably a win for Black (99% sure)");
  thought.proven = true;
  EXPECT_EQ(verdict_of(thought).certainty(), 1);
  EXPECT_EQ(verdict_text(verdict_of(thought), game), "Proven: Black wins");
}

TEST(BestPlay, AGameThatIsSeldomDrawnIsNotCalledADraw) {
  const Thought close{.value = Value{.win = {0.55F, 0.4F}, .draw = 0.05F}, .learned = true};
  EXPECT_EQ(verdict_of(close, *make_rules("connect-four")->start()).outcome(), Outcome::win_for(0));
}

// Three kings beat two, and the game itself is known to be a draw.
TEST(BestPlay, TheShippedModelKnowsALongWinFromADraw) {
  const auto analysed = [](const std::string& fen) {
    return analyse_position({.player = "shipped,nodes=2000,tablebase=off"}, fen).lines[0];
  };
  const Thought kings = analysed("W:WK14,K18,K23:BK1,K28");
  EXPECT_FALSE(kings.proven);
  EXPECT_EQ(verdict_of(kings).outcome(), Outcome::win_for(1));
  EXPECT_EQ(verdict_of(analysed("")).outcome(), Outcome::draw());
}

/// Its chances hardly move when a win is thrown away.
class Understated final : public Player {
 public:
  void new_game(uint64_t /*seed*/) override {}
  Thought think(const Board& board, const Limits& /*limits*/) override {
    const float win = board.plies() == 0 ? 0.2F : 0.02F;
    return {.value = Value{.win = {win}, .draw = 1 - win}, .line = {0}, .learned = true};
  }
};

TEST(BestPlay, AMoveThatChangesTheVerdictIsMarked) {
  const SharedRules rules = make_rules("checkers");
  GameRecord record = LiveGame(rules, Opening{"B:WK32,K28:BK1,K2", {1, 1}}, {}).record();
  Understated player;
  std::vector<std::string> marks;
  annotate(record, rules, player, {}, [&](const Remark& remark) { marks.push_back(remark.mark); });
  EXPECT_THAT(marks, testing::ElementsAre(testing::StartsWith("?"), ""));
}

}  // namespace
}  // namespace kingmaker

#include "players/levels.hpp"

#include <set>

#include "players/entrant.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

Thought thought_of(const std::string& player, const SharedRules& rules, const Board& board,
                   const Limits& limits = {}, uint64_t seed = 0) {
  const auto made = make_entrant(PlayerSpec::parse(player), rules).make();
  made->new_game(seed);
  return made->think(board, limits);
}

TEST(Levels, OnlyFullStrengthPlaysTheNewestShippedModel) {
  const SharedRules rules = make_rules("kalah");
  const auto chance = [&](const std::string& player) {
    const Limits limits{.nodes = 2, .analyse = true};
    return thought_of(player, rules, *rules->start(), limits).value.value_or(Value()).win[0];
  };
  const std::string path = SOURCE_DIR "/models/kalah.safetensors";
  const float newest = chance(path);
  const float first = chance(SOURCE_DIR "/models/reference/kalah.safetensors");
  ASSERT_NE(newest, first);
  for (const Level& level : levels()) {
    const std::string option = fmt::format(",level={}", level.id);
    EXPECT_EQ(chance("shipped" + option), level.id == "full" ? newest : first) << level.id;
    EXPECT_EQ(chance(path + option), newest) << level.id;
  }
}

TEST(Levels, ALevelKeepsToItsNodesWhateverTimeItIsGiven) {
  const SharedRules rules = make_rules("checkers");
  for (const char* player : {"shipped,level=club", "baseline,level=club"})
    EXPECT_LT(thought_of(player, rules, *rules->start(), {.seconds = 100}).nodes, 200) << player;
  EXPECT_ERROR(thought_of("shipped,level=club,nodes=9", rules, *rules->start()), "sets the nodes");
  EXPECT_ERROR(thought_of("shipped,level=adaptive", rules, *rules->start()), "a person's results");
  EXPECT_ERROR(PlayerSpec::parse("shipped,level=clubs"), "child, learner");
}

// 14-17 and 14-18 each lose the man.
TEST(Levels, AChildVariesItsMovesButPutsNoManWhereItIsTakenForNothing) {
  const SharedRules rules = make_rules("checkers");
  const auto board = rules->board("B:W22,23,29,30:B1,2,14");
  std::set<std::string> played;
  for (int seed = 0; seed < 60; ++seed)
    played.insert(
        board->move_text(thought_of("shipped,level=child", rules, *board, {}, seed).move));
  EXPECT_THAT(played, UnorderedElementsAre("1-5", "1-6", "2-6", "2-7"));
}

TEST(Levels, TheAdaptiveOneStepsWithTheResultAndStaysOnTheScale) {
  const Level& club = level_named("club");
  EXPECT_EQ(level_after(club, Outcome::win_for(1), 1).id, "league");
  EXPECT_EQ(level_after(club, Outcome::win_for(0), 1).id, "improver");
  EXPECT_EQ(level_after(club, Outcome::draw(), 1).id, "club");
  EXPECT_EQ(level_after(levels().front(), Outcome::win_for(0), 1).id, "child");
  EXPECT_EQ(level_after(levels().back(), Outcome::win_for(1), 1).id, "full");
}

TEST(Models, EachShippedVariantIsListedOnce) {
  const std::vector<std::string> labels = shipped_labels();
  EXPECT_EQ(std::ranges::count(labels, "checkers"), 1);
  EXPECT_EQ(std::ranges::count(labels, "kalah"), 1);
}

}  // namespace
}  // namespace kingmaker

#include "records/move_tree.hpp"

#include "tests/support/records.hpp"

namespace kingmaker {
namespace {

MoveTree tree_of(const std::string& text, const std::string& game = "checkers") {
  return {make_rules(game), read(text, game).at(0)};
}

std::string text_of(const MoveTree& tree) {
  std::string text(trim(to_pdn(tree.record())));
  std::ranges::replace(text, '\n', ' ');
  return text;
}

TEST(MoveTree, KeepsNestedVariationsCommentsAndMarks) {
  const std::string tagged = "[Event \"e\"]  ";
  for (const char* text : {"{a} 1. 11-15! $1 {b} ({c} 1. 9-13 22-18 (1... 21-17? {d}) {e} 2. "
                           "10-15) (1. 12-16) {f} 1... 23-19 *",
                           "(1. 9-13 22-18) *"})
    EXPECT_EQ(text_of(tree_of(tagged + text)), tagged + text);
}

TEST(MoveTree, GivesBackEveryPublicGameAsItWas) {
  SKIP_WITHOUT_DATA();
  const SharedRules rules = make_rules("checkers");
  for (const char* name : {"sample", "inferno", "principles-of-strategy", "goulds", "tinsley"}) {
    for (const GameRecord& game : read(contents(fmt::format(DATA_DIR "/pdn/{}.pdn", name)))) {
      if (game.fault) continue;
      EXPECT_EQ(to_pdn(MoveTree(rules, game).record()), to_pdn(game));
    }
  }
}

TEST(MoveTree, LinesAreAddedPromotedAndRemoved) {
  MoveTree tree = tree_of("1. 11-15 23-19 *");
  const MoveTree::Id first = tree.line()[0];
  EXPECT_EQ(tree.play(first, "23 - 19"), tree.line()[1]);
  const MoveTree::Id side = tree.play(first, "22-18");
  const MoveTree::Id jump = tree.play(side, "15x22");
  tree.play(jump, "25x18");
  const MoveTree::Id nested = tree.play(jump, "26x17");
  tree.mark(nested, "?!");
  tree.comment(nested, "rare");
  EXPECT_EQ(text_of(tree), "1. 11-15 23-19 (1... 22-18 2. 15x22 25x18 (2... 26x17?! {rare})) *");
  EXPECT_EQ(tree.board(nested)->fen(), checkers_at("", "11-15 22-18 15x22 26x17")->fen());

  tree.promote(jump);
  EXPECT_EQ(text_of(tree), "1. 11-15 22-18 (1... 23-19) 2. 15x22 25x18 (2... 26x17?! {rare}) *");
  for (const auto place : {&MoveTree::Node::preface, &MoveTree::Node::notes})
    tree.rewrite(nested, place, "");
  tree.remove(tree.line().back());
  EXPECT_EQ(text_of(tree), "1. 11-15 22-18 (1... 23-19) 2. 15x22 26x17?! *");
  tree.remove(side);
  EXPECT_EQ(text_of(tree), "1. 11-15 23-19 *");
  EXPECT_ERROR(tree.board(nested), "no move number");
  EXPECT_ERROR(tree.play(first, "11-15"), "not a legal move");
}

TEST(MoveTree, MovesAfterTheLastOfAFinishedGameAreAVariation) {
  for (const std::string result : {"1-0", "7-3"}) {
    const std::string tag = "[Result \"" + result + "\"]  ";
    MoveTree tree = tree_of(tag + "1. 11-15 23-19 *");
    const MoveTree::Id last = tree.line().back();
    const MoveTree::Id tried = tree.play(last, "8-11");
    EXPECT_EQ(tree.play(last, "8-11"), tried);
    tree.play(tried, "22-17");
    EXPECT_EQ(text_of(tree), tag + "1. 11-15 23-19 (1... 23-19 2. 8-11 22-17) *");
  }
  MoveTree problem = tree_of("[Result \"1-0\"] *");
  problem.play(MoveTree::kRoot, "9-13");
  EXPECT_THAT(text_of(problem), testing::EndsWith("(1. 9-13) *"));
}

TEST(MoveTree, TakesAnyGamesMoves) {
  MoveTree tree = tree_of("1. 4 4 2. 5 3 *", "connect-four");
  tree.play(tree.play(tree.line()[0], "3"), "3");
  EXPECT_EQ(text_of(tree), "1. 4 4 (1... 3 2. 3) 2. 5 3 *");
  EXPECT_EQ(text_of(tree_of(text_of(tree), "connect-four")), text_of(tree));
}

}  // namespace
}  // namespace kingmaker

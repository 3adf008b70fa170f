#include "records/collection.hpp"

#include "records/move_tree.hpp"
#include "records/pdn/writer.hpp"
#include "records/typed_game.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

TEST(Collection, APositionIsFoundByAnyOrderOfMovesAndAGameCountsOnce) {
  const Collection games(
      "[Result \"1-0\"] 1. 9-13 21-17 2. 11-16 24-20 *\n\n"
      "[Result \"0-1\"] 1. 11-16 21-17 2. 9-13 24-20 *\n\n"
      "[Result \"*\"] 1. 11-16 21-17 2. 9-13 *\n\n"
      "[FEN \"B:WK32:BK1\"] 1. 1-5 32-28 2. 5-1 28-32 3. 1-5 /FEN \"B:WK32:BK1\"/ 1-6 1/2-1/2\n\n"
      "[GameType \"23\"] 1. 9-13 21-17 2. 11-16 24-20 *",
      "", make_rules("checkers"));
  const auto board = checkers_at("", "9-13 21-17 11-16");
  const Collection::Survey found = games.survey(*board);
  EXPECT_EQ(found.entries.size(), 3) << "the last is of another game";
  ASSERT_EQ(found.moves.size(), 1);
  EXPECT_EQ(board->move_text(found.moves[0].move), "24-20");
  EXPECT_EQ(found.moves[0].games, 2);
  EXPECT_EQ(found.moves[0].wins[1], 1);
  const Collection::Survey repeated = games.survey(*checkers_at("B:WK32:BK1"));
  ASSERT_EQ(repeated.moves.size(), 2);
  for (const Collection::Tally& tally : repeated.moves) EXPECT_EQ(tally.draws, 1);
}

TEST(Collection, AChangedEntryLeavesTheRestOfTheTextAsItWas) {
  const std::string before = "Our club\n\n[Event \"A\"]\n1. 11-17 *\n\nThe final\n";
  const Collection games(before + "[Event \"B\"]\n1. 11-15 *\n\nThe end", "",
                         make_rules("checkers"));
  EXPECT_THAT(games.entry(1).fault, HasSubstr("11-17"));
  const ReplayedGame game = games.game(2);
  EXPECT_EQ(game.record.prose, "The final");
  MoveTree tree(game.replay.rules, game.record);
  tree.play(MoveTree::kRoot, "9-13");
  EXPECT_EQ(games.text_with({{2, {tree.record()}}}),
            before + "[Event \"B\"]\n\n1. 11-15 (1. 9-13) *\n\nThe end");
}

TEST(Collection, AGameWithAnIllegalMoveOpensUpToItAndLosesNoText) {
  const Collection games(
      "1. 11-15 {ok} 23-19 2. 8-13 {why} 22-17 *\n\n1. 32-28 19-23 2. 34-29 23x34 3. 40x29 *", "",
      make_rules("checkers"));
  EXPECT_EQ(games.game(1).replay.plies, 2);
  EXPECT_THAT(to_pdn(games.game(1).record), HasSubstr("23-19 {Not read: (8-13 why 22-17)}"));
  EXPECT_ERROR(games.game(2), "looks like international");
}

Collection::Change with_comment(const Collection& games, int64_t number, const std::string& text) {
  const ReplayedGame game = games.game(number);
  MoveTree tree(game.replay.rules, game.record);
  tree.comment(MoveTree::kRoot, text);
  return {tree.record()};
}

TEST(Collection, UntouchedBytesAreWrittenAsTheyWereInWhateverEncodingTheyAreRead) {
  const auto game = [](const char* name) {
    return fmt::format("[Black \"{}\"]\n\n1. 11-15 *\n\n", name);
  };
  const std::string others = encoded(game("Šťastný"), "windows-1250") +
                             encoded(game("Иванов"), "KOI8-R") + game("Müller 😀");
  const std::string changed = "[Black \"Mine\"]\n\n{new} 1. 11-15 *\n\n";
  const std::string file = others + game("Mine") + others;
  const std::string expected = others + changed + others;
  for (const char* encoding : {"", "UTF-8", "windows-1250", "KOI8-R", "windows-1252"}) {
    const Collection games(file, encoding, make_rules("checkers"));
    EXPECT_EQ(games.bytes_with({{4, with_comment(games, 4, "new")}}), expected) << encoding;
  }
  const std::string wide = "\ufeff" + game("Иванов 😀");
  const Collection games(encoded(wide + game("Mine") + wide, "UTF-16LE"), "",
                         make_rules("checkers"));
  EXPECT_EQ(games.bytes_with({{2, with_comment(games, 2, "new")}}),
            encoded(wide + changed + wide, "UTF-16LE"));
}

TEST(Collection, NothingIsWrittenWithASubstituteCharacter) {
  const std::string bytes = "[Black \"Jos\xe9\"]\n1. 11-15 *";
  const Collection western(bytes, "windows-1252", make_rules("checkers"));
  EXPECT_THAT(western.bytes_with({{1, with_comment(western, 1, "é")}}),
              HasSubstr("Jos\xe9\"]\n\n{\xe9}"));
  EXPECT_ERROR(western.bytes_with({{1, with_comment(western, 1, "ход")}}), "has no 'х'");
  const Collection misread(bytes, "UTF-8", make_rules("checkers"));
  EXPECT_ERROR(misread.game(1), "some bytes are not UTF-8");
  EXPECT_ERROR(misread.text_with({}), "some bytes are not UTF-8");
}

TEST(TypedGame, WithNoGameChosenItIsOfTheDefaultOrTheOnlyOneThatFits) {
  EXPECT_THAT(typed_game_pdn("11-15 23-19", nullptr), HasSubstr("\"21\""));
  EXPECT_THAT(typed_game_pdn("32-28 19-23", nullptr), HasSubstr("\"20\""));
  EXPECT_THAT(typed_game_pdn("S3 S6", nullptr), HasSubstr("kalah"));
  EXPECT_ERROR(typed_game_pdn("c3-d4 f6-e5", nullptr), "russian or brazilian");
  EXPECT_ERROR(typed_game_pdn("11-15", make_rules("international")), "as international, ply 1");
}

TEST(TypedGame, NoSlipOfOneKeyShortensAListUnnoticed) {
  for (const auto& [game, list, plies] : {std::tuple{"checkers", "1. 11-15 23-19 2. 8-11 22-17", 4},
                                          {"russian", "c3-d4 f6-e5 d4:f6 g7:e5", 4},
                                          {"kalah", "S3 S6 N2", 3}}) {
    const SharedRules rules = make_rules(game);
    const auto plies_in = [&](const std::string& text) {
      return Collection(typed_game_pdn(text, rules), "", rules).game(1).replay.plies;
    };
    EXPECT_EQ(plies_in(list), plies);
    for (size_t at = 0; list[at] != '\0'; ++at) {
      for (const char slip : std::string_view("l01-%=/(")) {
        std::string text = list;
        text[at] = slip;
        try {
          EXPECT_EQ(plies_in(text), plies) << text;
        } catch (const Error& error) {
          EXPECT_THAT(error.what(), testing::ContainsRegex("ply [1-4]: .*'.+'")) << text;
        }
      }
    }
  }
}

}  // namespace
}  // namespace kingmaker

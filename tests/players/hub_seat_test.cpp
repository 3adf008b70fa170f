#include "players/hub/client.hpp"
#include "players/hub/server.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

constexpr const char* kLargeStart = "pos pos=Wbbbbbbbbbbbbbbbbbbbbeeeeeeeeeewwwwwwwwwwwwwwwwwwww";

std::string answers_to(const std::vector<std::string>& lines,
                       const std::string& player = "baseline", const GameChoice& game = {}) {
  std::string answers;
  HubServer server({PlayerSpec::parse(player), game, {.depth = 2}}, "1",
                   [&](const std::string& line) { answers += line + "\n"; });
  for (const std::string& line : lines) {
    server.receive(line);
    server.finish();
  }
  return answers;
}

// The position and the moves are the examples of Scan's protocol.txt.
TEST(HubDialect, SpellsTheLargeBoardAsScanDoes) {
  const SharedRules rules = make_rules("international");
  const HubDialect& dialect = require_hub_dialect(*rules);
  const std::string text = "BeeeWWeeeeeeeeeeeeeeeeeeeweeeeeeeeewweBeeeeeeeeeBee";
  EXPECT_EQ(dialect.fen_of(text), "B:WK4,K5,25,35,36:BK38,K48");
  EXPECT_EQ(dialect.position_text(*rules->board(dialect.fen_of(text))), text);
  EXPECT_EQ(dialect.move_text(*board_after(*rules, "", "32-28 19-23"), 0), "28x19x23");
}

TEST(HubDialect, NumbersLetteredMovesFromTheBottomAsPydraughtsDoes) {
  const SharedRules rules = make_rules("russian");
  const HubDialect& dialect = require_hub_dialect(*rules);
  const auto board = rules->board("W:Wc3:BKb8");
  EXPECT_EQ(dialect.position_text(*board), "WBeeeeeeeeeeeeeeeeeeeeweeeeeeeeee");
  EXPECT_EQ(dialect.move_text(*board, board->parse_move("c3-d4")), "10-14");
}

TEST(HubSeat, TheVariantOrTheSizeOfAPositionChoosesTheGame) {
  const auto large_move = testing::ContainsRegex("done move=3[1-5]-");
  EXPECT_THAT(answers_to({"hub", "init", kLargeStart, "go think"}), large_move);
  EXPECT_THAT(answers_to({"set-param name=variant value=normal", "pos", "go think"}), large_move);
  EXPECT_THAT(answers_to({"set-param name=variant value=english", kLargeStart}),
              HasSubstr("32 letters"));
  EXPECT_THAT(answers_to({kLargeStart}, "baseline", {"pool"}), HasSubstr("32 letters"));
  EXPECT_THAT(answers_to({"set-param name=variant value=frisian"}),
              HasSubstr("the variant must be"));
}

TEST(HubSeat, AfterAVariantThatItLacksItMakesNoMoveUntilItHasOneThatItKnows) {
  const std::string frisian = "set-param name=variant value=frisian";
  for (const char* position : {kLargeStart, "pos"}) {
    EXPECT_THAT(answers_to({frisian, "init", position, "go think"}),
                testing::EndsWith("'frisian' is no variant here\"\ndone\n"));
  }
  EXPECT_THAT(answers_to({frisian, "set-param name=variant value=normal", kLargeStart, "go think"}),
              HasSubstr("done move="));
}

TEST(HubSeat, OffersItsParametersAndRefusesBadValuesByName) {
  const std::string greeting =
      answers_to({"set-param name=hash value=2", "set-param name=threads value=0",
                  "set-param name=book value=false", "set-param name=tables value=9",
                  "set-param name=model value=no/such/model", "hub"},
                 "shipped,tablebase=off");
  for (const char* line :
       {"param name=hash value=2 type=int", "param name=threads value=1 type=int",
        "param name=model value=\"shipped\"", "param name=tables value=off",
        "error message=\"threads", "not '9'", "no/such/model"})
    EXPECT_THAT(greeting, HasSubstr(line));
  EXPECT_THAT(greeting, testing::Not(HasSubstr("book")));
}

TEST(HubSeat, AModelBringsItsGameAndTablesCanBeSwitched) {
  const Scratch folder;
  save_model(untrained_model(make_rules("international")->info(), {}, 1), folder / "my model");
  HubSeat seat(PlayerSpec::parse("shipped,tablebase=off"), {}, {.depth = 1});
  EXPECT_TRUE(seat.set("model", folder / "my model"));
  EXPECT_EQ(seat.rules()->info().name, "international");
  EXPECT_TRUE(seat.set("tables", "2"));
  EXPECT_EQ(seat.entrant().table_pieces, 2);
}

TEST(HubSeat, TheLimitsOfOneSearchMayComeOnSeveralLines) {
  EXPECT_THAT(answers_to({"level depth=3", "level move-time=1000", "go think"}),
              HasSubstr("info depth=3 "));
}

}  // namespace
}  // namespace kingmaker

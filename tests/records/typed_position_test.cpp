#include "records/typed_game.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

TEST(TypedPosition, ItIsOfTheFirstVariantThatReadsIt) {
  for (const auto& [text, label] : std::map<std::string, std::string>{
           {"W:WK19,K23:B12,K28", "checkers"},
           {" [FEN \"B:W23:B9\"]\n", "checkers"},
           {"FEN: B:W23:B9", "checkers"},
           {"fen B:W23:B9.", "checkers"},
           {"Position = \"B:W23:B9\"", "checkers"},
           {"B:W21,22,\r\n23:B9,10", "checkers"},
           {"[FEN \"B:W21,22,2\n3:\nB9,10\"]", "checkers"},
           {"W:W31-50:B1-20", "international"},
           {"W:WK47:B14,19,29,31,42", "international"},
           {"W:Wc3,e3:Bf6,Kh8", "russian"},
           {"N:3,3,3,3,3,3,0:3,3,3,3,3,3,0", "kalah-3-stones"},
           {make_rules("connect-four")->start()->fen(), "connect-four"},
           {make_rules("chinese-checkers", {{"players", "4"}})->start()->fen(),
            "chinese-checkers-4-players"}}) {
    const auto board = typed_position(text, nullptr);
    ASSERT_NE(board, nullptr) << text;
    EXPECT_EQ(board->info().label(), label);
  }
  EXPECT_EQ(typed_position("W:WK19,K23:B12,K28", make_rules("italian"))->info().name, "italian");
}

TEST(TypedPosition, MovesAndRecordsAreNone) {
  for (const char* text :
       {"", "11-15", "1. 11-15 23-19", "ll-15 23-19 8-11", "c3-d4 f6-e5 d4:f6", "4 4 3", "4",
        "a b c", "[Event \"x\"] *", "hello there", "B:W23:B9\n9-14", "B:W23:B9\nB:W24:B9"})
    EXPECT_EQ(typed_position(text, nullptr), nullptr) << text;
}

TEST(TypedPosition, ASlipIsNamedByTheGameThatWasMeant) {
  for (const auto& [text, cause] : std::map<std::string, std::string>{
           {"B:W21,2z:B1,2", "'2z' is not a square from 1 to 32"},
           {"B:W21,e2:B1,2", "'e2' is not a square from 1 to 32"},
           {"B:W21,33:B1,2", "'33' is not a square from 1 to 32"},
           {"W21,22:B1,2", "is not the side to move"},
           {"W:Wc3,e3,g3:Bf6,h9", "'h9'"},
           {"S:4,4,4,x,4,4,0:4,4,4,4,4,4,0", "bad Kalah position"}}) {
    const std::string typed = text;
    EXPECT_ERROR(typed_position(typed, nullptr), cause);
  }
}

}  // namespace
}  // namespace kingmaker

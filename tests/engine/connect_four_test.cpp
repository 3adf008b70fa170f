#include "engine/drawing.hpp"
#include "selfplay/samples.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

std::unique_ptr<Board> at(std::string_view fen) { return make_rules("connect-four")->board(fen); }

TEST(ConnectFour, PerftIsAsPublished) {
  // The RGcompiler authors' counts. A column is first full at depth 7, and a game first won.
  for (const auto& [depth, leaves] : {std::pair{6, 117'649}, {7, 823'536}, {8, 5'673'234}})
    EXPECT_EQ(at("")->perft(depth), leaves) << depth;
}

TEST(ConnectFour, FourWinInEveryDirectionButNotRoundTheEdge) {
  for (const char* moves : {"1212121", "1122334", "12233434464", "76655454424"})
    EXPECT_TRUE(at(moves)->outcome().won_by(0)) << moves;
  EXPECT_FALSE(at("R:yyyrrr/r/y////")->outcome().finished());
  EXPECT_TRUE(at("R:rryyrr/yyrryy/rryyrr/yyrryy/rryyrr/yyrryy/ryryry")->outcome().drawn());
}

TEST(ConnectFour, APositionMayBeGivenAsItsMoves) {
  EXPECT_EQ(at("4453")->fen(), "R://y/ry/r//");
  EXPECT_ERROR(at("4444444"), "column 4 is full");
  EXPECT_ERROR(at("48"), "from 1 to 7");
  EXPECT_ERROR(at("12121212"), "after a win");
  EXPECT_ERROR(at("R:rr//////"), "counts of discs");
}

TEST(ConnectFour, ItsDrawingShowsTheDiscsAndWhereAMoveLands) {
  const auto board = at("445");
  std::string seats;
  for (const Drawing::Piece& piece : board->drawing().pieces)
    seats += fmt::format("{}={} ", piece.cell, piece.seat);
  EXPECT_EQ(seats, "d2=1 d1=0 e1=0 ");
  EXPECT_THAT(places_of(*board, board->parse_move("4")), ElementsAre("d3"));
}

TEST(ConnectFour, AboutHalfOfABatchIsMirroredWithItsPolicy) {
  const GameInfo game = make_rules("connect-four")->info();
  Query query;
  Query mirrored;
  at("1111112")->describe(query);
  at("7777776")->describe(mirrored);
  Samples samples;
  samples.add(game.encoding, query, std::vector<float>{1, 0, 0, 0, 0, 0});
  Batch batch;
  unpack(game.encoding, std::vector(200, samples.at(0)), batch);
  apply_symmetries(game.encoding, game.symmetries, Random(1), batch);
  int turned = 0;
  for (size_t row = 0; row < 200; ++row) {
    const bool is_turned = batch.moves[6 * row] == 5;
    turned += is_turned ? 1 : 0;
    EXPECT_EQ(batch.moves[6 * row], is_turned ? 5 : 1) << "the best move is column 2, or 6";
    for (size_t word = 0; word < 2; ++word)
      EXPECT_EQ(batch.features[2 * row + word],
                (is_turned ? mirrored : query).features.words[word]);
  }
  EXPECT_NEAR(turned, 100, 25);
}

}  // namespace
}  // namespace kingmaker

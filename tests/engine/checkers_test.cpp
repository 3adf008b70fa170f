#include <array>

#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

/// The rules on a plain 8 x 8 array, sharing nothing with the bitboards.
class PlainCheckers {
 public:
  PlainCheckers() {
    for (int square = 1; square <= 32; ++square)
      at(row(square), column(square)) = square <= 12 ? 1 : square > 20 ? -1 : 0;
  }

  /// Each legal move's text, with the position that it leads to.
  std::map<std::string, PlainCheckers> moves() const {
    std::map<std::string, PlainCheckers> jumps;
    std::map<std::string, PlainCheckers> steps;
    for (int square = 1; square <= 32; ++square) {
      if (get(row(square), column(square)) * side_ <= 0) continue;
      add_jumps(row(square), column(square), std::to_string(square), jumps);
      for (const auto& [down, right] : directions(row(square), column(square))) {
        if (get(row(square) + down, column(square) + right) != 0) continue;
        steps[fmt::format("{}-{}", square, number(row(square) + down, column(square) + right))] =
            moved(row(square), column(square), down, right);
      }
    }
    auto& legal = jumps.empty() ? steps : jumps;
    for (auto& entry : legal) entry.second.side_ = -side_;
    return legal;
  }

  std::string fen() const {
    std::array<std::vector<std::string>, 2> lists;
    for (int square = 1; square <= 32; ++square) {
      const int piece = get(row(square), column(square));
      if (piece != 0)
        lists[piece > 0 ? 1 : 0].push_back(
            fmt::format("{}{}", std::abs(piece) == 2 ? "K" : "", square));
    }
    return fmt::format("{}:W{}:B{}", side_ > 0 ? "B" : "W", join(lists[0], ","),
                       join(lists[1], ","));
  }

 private:
  static constexpr int kEdge = 9;
  static int row(int square) { return (square - 1) / 4; }
  static int column(int square) { return (square - 1) % 4 * 2 + (row(square) + 1) % 2; }
  static int number(int y, int x) { return y * 4 + x / 2 + 1; }
  int& at(int y, int x) { return cells_[y][x]; }
  int get(int y, int x) const { return y < 0 || y > 7 || x < 0 || x > 7 ? kEdge : cells_[y][x]; }

  std::vector<std::pair<int, int>> directions(int y, int x) const {
    if (std::abs(get(y, x)) == 2) return {{1, 1}, {1, -1}, {-1, 1}, {-1, -1}};
    return {{side_, 1}, {side_, -1}};
  }

  PlainCheckers moved(int y, int x, int down, int right) const {
    PlainCheckers next = *this;
    next.at(y + down, x + right) = y + down == (side_ > 0 ? 7 : 0) ? 2 * side_ : get(y, x);
    next.at(y, x) = 0;
    return next;
  }

  bool add_jumps(int y, int x, const std::string& text,
                 std::map<std::string, PlainCheckers>& jumps) const {
    bool any = false;
    for (const auto& [down, right] : directions(y, x)) {
      if (get(y + 2 * down, x + 2 * right) != 0 || get(y + down, x + right) * side_ >= 0) continue;
      any = true;
      PlainCheckers next = moved(y, x, 2 * down, 2 * right);
      next.at(y + down, x + right) = 0;
      const std::string longer = fmt::format("{}x{}", text, number(y + 2 * down, x + 2 * right));
      const bool crowned = next.get(y + 2 * down, x + 2 * right) != get(y, x);
      if (crowned || !next.add_jumps(y + 2 * down, x + 2 * right, longer, jumps))
        jumps[longer] = next;
    }
    return any;
  }

  std::array<std::array<int, 8>, 8> cells_{};
  int side_ = 1;
};

TEST(Checkers, AgreesWithAPlainArrayImplementationOverRandomGames) {
  Random random(1);
  for (int game = 0; game < 400; ++game) {
    PlainCheckers plain;
    for (const auto board = checkers_at("");;) {
      ASSERT_EQ(board->fen(), plain.fen());
      const auto expected = plain.moves();
      ASSERT_EQ(board->move_count(), expected.size()) << board->fen();
      for (const std::string& text : board->move_texts())
        ASSERT_TRUE(expected.contains(text)) << text;
      if (board->outcome().finished()) break;
      const int move = random.below(board->move_count());
      plain = expected.at(board->move_text(move));
      board->play(move);
    }
  }
}

TEST(Checkers, PerftFromTheStartIsAsPublished) {
  const std::vector<uint64_t> leaves{1, 7, 49, 302, 1469, 7361, 36768, 179740, 845931, 3963680};
  for (int depth = 0; depth < std::ssize(leaves); ++depth)
    EXPECT_EQ(checkers_at("")->perft(depth), leaves[depth]);
}

TEST(Checkers, PerftEqualsEveryRowOfThePublicTable) {
  SKIP_WITHOUT_DATA();
  const auto rows = data_rows("perft.tsv");
  ASSERT_GT(rows.size(), 12);
  for (const auto& row : rows)
    EXPECT_EQ(checkers_at(row[0])->perft(std::stoi(row[1])), std::stoull(row[2])) << row[0];
}

TEST(Checkers, CountsEveryJumpPathOfAKing) {
  EXPECT_EQ(checkers_at("B:W6,7,8,14,15,16,22,23,24:BK2")->move_count(), 14);
}

TEST(Checkers, OnlyTheMoverLosesByHavingNoMove) {
  EXPECT_FALSE(checkers_at("B:W29:B22,25")->outcome().finished());
  EXPECT_TRUE(checkers_at("W:W29:B22,25")->outcome().won_by(0));
  EXPECT_TRUE(checkers_at("B:W18:B")->outcome().won_by(1));
}

TEST(Checkers, CrowningEndsTheMove) {
  EXPECT_THAT(checkers_at("W:W18:B6,7,14")->move_texts(), ElementsAre("18x9x2"));
}

TEST(Checkers, TheThirdOccurrenceIsADraw) {
  const std::string round_trip = "1-5 32-28 5-1 28-32 ";
  EXPECT_FALSE(checkers_at("B:WK32:BK1", round_trip + "1-5 32-28 5-1")->outcome().finished());
  EXPECT_TRUE(checkers_at("B:WK32:BK1", round_trip + round_trip)->outcome().drawn());
}

TEST(Checkers, EightyQuietPliesDrawUnlessTheLastOneWins) {
  EXPECT_FALSE(checkers_at("B:WK32:BK1:H78", "1-5")->outcome().finished());
  EXPECT_TRUE(checkers_at("B:WK32:BK1:H79", "1-5")->outcome().drawn());
  EXPECT_FALSE(checkers_at("B:WK32:B1:H79", "1-5")->outcome().finished());
  EXPECT_TRUE(checkers_at("B:W29:BK21,22:H79", "21-25")->outcome().won_by(0));
}

TEST(Checkers, ReadsFenAsPeopleWriteIt) {
  for (const char* fen :
       {"B:W21,22,K30:B1-3", "b:B3,2,1:Wk30,21-22.", " B : W21, 22, K30 : B1,2,3, "}) {
    EXPECT_EQ(checkers_at(fen)->fen(), "B:W21,22,K30:B1,2,3");
  }
}

TEST(Checkers, SaysWhatIsWrongWithAFen) {
  EXPECT_ERROR(checkers_at("B:W33:B1"), "'33' is not a square");
  EXPECT_ERROR(checkers_at("B:W9:B9"), "square 9 is given twice");
  EXPECT_ERROR(checkers_at("B:W1:B9"), "uncrowned man on 1");
  EXPECT_ERROR(checkers_at("W::."), "the board is empty");
  EXPECT_ERROR(checkers_at("B:W32:B1-13"), "more than 12");
  EXPECT_ERROR(checkers_at("X:W32:B1"), "B or W");
  EXPECT_ERROR(checkers_at("nonsense"), "side to move");
}

TEST(Checkers, ReadsSloppyMovesAndListsTheCandidatesOfAnAmbiguousOne) {
  EXPECT_EQ(checkers_at("W:W18:B6,14", "18-2")->fen(), "B:WK2:B");
  EXPECT_EQ(checkers_at("", "11x15")->fen(), checkers_at("", "11-15")->fen());
  EXPECT_ERROR(checkers_at("B:W14,15,22,23:B10", "10x26"), "10x17x26 or 10x19x26");
  EXPECT_ERROR(checkers_at("", "11-18"), "the legal moves are 9-13");
}

TEST(Checkers, TheNetworkSeesBothColoursAlike) {
  std::array<Query, 2> queries;
  checkers_at("B:W21,K18:B3,K9")->describe(queries[0]);
  checkers_at("W:W30,K24:B12,K15")->describe(queries[1]);
  EXPECT_EQ(queries[0].features, queries[1].features);
  std::array<std::set<int>, 2> outputs;
  for (int side = 0; side < 2; ++side) {
    for (const PolicyIndex move : queries[side].moves) outputs[side].insert(move.first);
  }
  EXPECT_EQ(outputs[0], outputs[1]);
  EXPECT_EQ(checkers_at("B:W21,K18:B3,K9")->score(0), checkers_at("W:W30,K24:B12,K15")->score(1));
}

TEST(Checkers, TheBaselineTradesDownWhenAhead) {
  EXPECT_GT(checkers_at("B:W24:B9,12")->score(0),
            checkers_at("B:W21,22,23,24:B8,9,10,11,12")->score(0));
}

}  // namespace
}  // namespace kingmaker

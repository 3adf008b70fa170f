#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <numeric>

#include "engine/search/player.hpp"
#include "engine/search/simple_players.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

class Tablebase : public testing::Test {
 protected:
  std::string value_of(const Board& board) const {
    const Outcome outcome = tables->outcome(board);
    if (!outcome.finished()) return "unknown";
    return outcome.drawn() ? "draw" : outcome.won_by(board.mover()) ? "win" : "loss";
  }

  std::array<std::unique_ptr<Player>, 2> both_searches() const {
    return {rules->alpha_beta(blank_network, {.oracle = tables}),
            make_tree_player(*rules, blank_network(), {.oracle = tables})};
  }

  SharedRules rules = make_rules("checkers");
  SharedOracle tables = tables_of(*rules, 4);
};

std::unique_ptr<Board> random_ending(const Rules& rules, Random& random) {
  std::vector<int> squares(32);
  std::iota(squares.begin(), squares.end(), 1);
  random.shuffle(squares);
  std::array<std::vector<std::string>, 2> sides;
  for (int piece = 0; piece < 4; ++piece) {
    const int side = piece < 2 ? piece : random.below(2);
    const bool king =
        random.below(2) == 0 || (side == 0 ? squares[piece] > 28 : squares[piece] < 5);
    sides[side].push_back(fmt::format("{}{}", king ? "K" : "", squares[piece]));
  }
  return rules.board(
      fmt::format("{}:B{}:W{}", "BW"[random.below(2)], join(sides[0], ","), join(sides[1], ",")));
}

TEST_F(Tablebase, AgreesWithEveryRowOfThePublicTable) {
  SKIP_WITHOUT_DATA();
  const auto rows = data_rows("endgames/values.tsv");
  ASSERT_GT(rows.size(), 100);
  for (const auto& row : rows) EXPECT_EQ(value_of(*rules->board(row[0])), row[1]) << row[0];
}

TEST_F(Tablebase, FirstPositionIsWonOnlyWithTheOppositionAndWithTimeLeft) {
  EXPECT_EQ(value_of(*rules->board("W:WK19,K23:B12,K28")), "win");
  EXPECT_EQ(value_of(*rules->board("B:WK19,K23:B12,K28")), "draw");
  EXPECT_EQ(value_of(*rules->board("W:WK19,K23:B12,K28:H79")), "draw");
  EXPECT_EQ(value_of(*rules->board("W:WK19,K23:B4,12,K28")), "unknown");
}

TEST_F(Tablebase, TheLongestWinOfTwoKingsAgainstOneIsAsPublished) {
  int longest = 0;
  for (int first = 1; first <= 32; ++first) {
    for (int second = first + 1; second <= 32; ++second) {
      for (int lone = 1; lone <= 32; ++lone) {
        if (lone != first && lone != second) {
          longest = std::max(
              longest,
              tables->verdict(*rules->board(fmt::format("B:BK{},K{}:WK{}", first, second, lone)))
                  .plies);
        }
      }
    }
  }
  EXPECT_EQ(longest, 33);
}

TEST_F(Tablebase, BothSearchesConvertWonEndingsAgainstPerfectDefence) {
  const auto players = both_searches();
  Random random(1);
  for (int won = 0; won <= 200;) {
    const auto board =
        won == 0 ? rules->board("W:WK19,K23:B12,K28") : random_ending(*rules, random);
    if (value_of(*board) != "win") continue;
    const int winner = board->mover();
    Player& player = *players[won++ % 2];
    while (!board->outcome().finished()) {
      board->play(board->mover() == winner ? player.think(*board, {.nodes = 100}).move
                                           : best_known_move(*tables, *board));
    }
    EXPECT_TRUE(board->outcome().won_by(winner)) << board->rewound()->fen();
  }
}

TEST_F(Tablebase, BothSearchesHoldDrawnEndings) {
  const auto players = both_searches();
  Random random(2);
  for (int drawn = 0; drawn < 200;) {
    const auto board = random_ending(*rules, random);
    if (value_of(*board) != "draw") continue;
    board->play(dynamic_cast<Searcher&>(*players[drawn++ % 2]).search(*board, {.nodes = 200}).move);
    EXPECT_EQ(value_of(*board), "draw") << board->rewound()->fen();
  }
}

TEST_F(Tablebase, ADamagedFileIsNoticedAndRebuilt) {
  const Scratch cache;
  tables_of(*rules, 3, cache.path());
  const Path file = cache / "checkers.v2/1m1k-0m1k.tablebase";
  const std::string whole = contents(file);
  damage(file);
  std::string warning;
  rules->endgames()->open({.pieces = 3,
                           .folder = cache.path(),
                           .on_warning = [&](const std::string& text) { warning = text; }});
  EXPECT_THAT(warning, HasSubstr("damaged"));
  EXPECT_TRUE(contents(file) == whole);
}

TEST_F(Tablebase, ManyThreadsBuildWhatOneDoesAndTellOneProgress) {
  constexpr int kMany = 8;
  const tbb::global_control beyond_the_cores(tbb::global_control::max_allowed_parallelism, kMany);
  const auto built_on = [&](int threads) {
    const Scratch cache;
    std::vector<double> shares;
    const auto note = [&](double share) { shares.push_back(share); };
    tbb::task_arena(threads).execute([&] {
      rules->endgames()->open({.pieces = 4, .folder = cache.path(), .on_progress = note});
    });
    EXPECT_TRUE(std::ranges::is_sorted(shares));
    EXPECT_NEAR(shares.back(), 1, 1e-9);
    return table_files(cache.path());
  };
  EXPECT_TRUE(built_on(kMany) == built_on(1));
}

TEST_F(Tablebase, LargeTablesAreBuiltOnlyOnRequest) {
  EXPECT_ERROR(tables_of(*rules, 5, Scratch().path()), "tablebase build --pieces 5");
  EXPECT_ERROR(tables_of(*rules, 6, Scratch().path()), "tablebase build --pieces 6");
  EXPECT_ERROR(tables_of(*rules, 7, Scratch().path()), "2 to 6 pieces");
  EXPECT_EQ(make_rules("kalah")->endgames(), nullptr);
}

}  // namespace
}  // namespace kingmaker

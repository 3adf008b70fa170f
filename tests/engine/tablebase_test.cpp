#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <numeric>

#include "engine/search/simple_players.hpp"
#include "engine/search/table_player.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

SharedRules with_tables(int pieces, const Path& folder = BUILD_DIR "/test-cache") {
  return make_rules("checkers")->with_tables({pieces, folder});
}

std::string value_of(const Board& board) {
  const Outcome outcome = board.outcome().finished() ? board.outcome() : board.verdict().outcome;
  if (!outcome.finished()) return "unknown";
  return outcome.drawn() ? "draw" : outcome.won_by(board.mover()) ? "win" : "loss";
}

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

TEST(Tablebase, AgreesWithEveryRowOfThePublicTable) {
  SKIP_WITHOUT_DATA();
  const SharedRules rules = with_tables(4);
  const auto rows = data_rows("endgames/values.tsv");
  ASSERT_GT(rows.size(), 100);
  for (const auto& row : rows) EXPECT_EQ(value_of(*rules->board(row[0])), row[1]) << row[0];
}

TEST(Tablebase, FirstPositionIsWonOnlyWithTheOppositionAndWithTimeLeft) {
  const SharedRules rules = with_tables(4);
  EXPECT_EQ(value_of(*rules->board("W:WK19,K23:B12,K28")), "win");
  EXPECT_EQ(value_of(*rules->board("B:WK19,K23:B12,K28")), "draw");
  EXPECT_EQ(value_of(*rules->board("W:WK19,K23:B12,K28:H79")), "draw");
  EXPECT_EQ(value_of(*rules->board("W:WK19,K23:B4,12,K28")), "unknown");
}

TEST(Tablebase, TheLongestWinOfTwoKingsAgainstOneIsAsPublished) {
  const SharedRules rules = with_tables(3);
  int longest = 0;
  for (int first = 1; first <= 32; ++first) {
    for (int second = first + 1; second <= 32; ++second) {
      for (int lone = 1; lone <= 32; ++lone) {
        if (lone != first && lone != second) {
          longest = std::max(
              longest,
              rules->board(fmt::format("B:BK{},K{}:WK{}", first, second, lone))->verdict().plies);
        }
      }
    }
  }
  EXPECT_EQ(longest, 33);
}

TEST(Tablebase, BothSearchesConvertWonEndingsAgainstPerfectDefence) {
  const SharedRules rules = with_tables(4);
  const std::array players{make_table_player(rules, rules->alpha_beta(blank_network, {})),
                           make_table_player(rules, make_tree_player(*rules, blank_network()))};
  Random random(1);
  for (int won = 0; won <= 200;) {
    const auto board =
        won == 0 ? rules->board("W:WK19,K23:B12,K28") : random_ending(*rules, random);
    if (value_of(*board) != "win") continue;
    const int winner = board->mover();
    Player& player = *players[won++ % 2];
    while (!board->outcome().finished()) {
      board->play(board->mover() == winner ? player.think(*board, {.nodes = 100}).move
                                           : best_known_move(*board));
    }
    EXPECT_TRUE(board->outcome().won_by(winner)) << board->rewound()->fen();
  }
}

TEST(Tablebase, BothSearchesHoldDrawnEndings) {
  const SharedRules rules = with_tables(4);
  const std::array players{rules->alpha_beta(blank_network, {}),
                           make_tree_player(*rules, blank_network())};
  Random random(2);
  for (int drawn = 0; drawn < 200;) {
    const auto board = random_ending(*rules, random);
    if (value_of(*board) != "draw") continue;
    board->play(players[drawn++ % 2]->think(*board, {.nodes = 200}).move);
    EXPECT_EQ(value_of(*board), "draw") << board->rewound()->fen();
  }
}

TEST(Tablebase, ADamagedFileIsNoticedAndRebuilt) {
  const Scratch cache;
  with_tables(3, cache.path());
  const Path file = cache / "checkers-3.v1.tablebase";
  const std::string whole = contents(file);
  damage(file);
  std::string warning;
  make_rules("checkers")
      ->with_tables({.pieces = 3, .folder = cache.path(), .on_warning = [&](std::string_view text) {
                       warning = text;
                     }});
  EXPECT_THAT(warning, HasSubstr("damaged"));
  EXPECT_TRUE(contents(file) == whole);
}

TEST(Tablebase, ManyThreadsBuildWhatOneDoesAndTellOneProgress) {
  constexpr int kMany = 8;
  const tbb::global_control beyond_the_cores(tbb::global_control::max_allowed_parallelism, kMany);
  const auto built_on = [](int threads) {
    const Scratch cache;
    std::vector<double> shares;
    const auto note = [&](double share) { shares.push_back(share); };
    tbb::task_arena(threads).execute([&] {
      make_rules("checkers")
          ->with_tables({.pieces = 4, .folder = cache.path(), .on_progress = note});
    });
    EXPECT_TRUE(std::ranges::is_sorted(shares));
    EXPECT_NEAR(shares.back(), 1, 1e-9);
    return contents(cache / "checkers-4.v1.tablebase");
  };
  EXPECT_TRUE(built_on(kMany) == built_on(1));
}

TEST(Tablebase, LargeTablesAreBuiltOnlyOnRequest) {
  EXPECT_ERROR(with_tables(5, Scratch().path()), "tablebase build --pieces 5");
  EXPECT_ERROR(with_tables(6, Scratch().path()), "tablebase build --pieces 6");
  EXPECT_ERROR(with_tables(7, Scratch().path()), "2 to 6 pieces");
  EXPECT_EQ(make_rules("kalah")->with_tables({}), nullptr);
}

}  // namespace
}  // namespace kingmaker

#include <cstdlib>
#include <numeric>

#include <tbb/parallel_for_each.h>

#include "engine/games/draughts/notation.hpp"
#include "engine/games/draughts/tablebase/balance.hpp"
#include "engine/games/draughts/tablebase/prover.hpp"
#include "engine/games/draughts/tablebase/tablebase.hpp"
#include "engine/search/player.hpp"
#include "engine/search/simple_players.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

/// A game with its usual tables.
struct Tabled {
  explicit Tabled(const std::string& game)
      : rules(make_rules(game)), tables(tables_of(*rules, rules->endgames()->usual_pieces())) {}

  SharedRules rules;
  SharedOracle tables;
};

std::unique_ptr<Board> strewn_ending(const Rules& rules, Random& random) {
  const int count = rules.info().encoding.features / 4;
  std::vector<int> squares(count);
  std::iota(squares.begin(), squares.end(), 1);
  random.shuffle(squares);
  std::array<std::vector<std::string>, 2> sides;
  for (int piece = 0; piece < rules.endgames()->usual_pieces(); ++piece) {
    const int side = piece < 2 ? piece : random.below(2);
    const bool king =
        random.below(2) == 0 || (side == 0 ? squares[piece] > count - 5 : squares[piece] <= 5);
    sides[side].push_back(fmt::format("{}{}", king ? "K" : "", squares[piece]));
  }
  return rules.board(
      fmt::format("{}:B{}:W{}", "BW"[random.below(2)], join(sides[0], ","), join(sides[1], ",")));
}

/// -1, 0 or 1.
int worth_for(const Oracle& tables, int seat, const Board& board) {
  const Outcome outcome = tables.outcome(board);
  EXPECT_TRUE(outcome.finished()) << board.fen();
  return outcome.drawn() ? 0 : outcome.won_by(seat) ? 1 : -1;
}

class DraughtsTables : public testing::TestWithParam<const char*> {};

TEST_P(DraughtsTables, EveryValueFollowsFromThoseOfTheSuccessorsAndWinsAreWon) {
  const auto [rules, tables] = Tabled(GetParam());
  Random random(3);
  std::map<int, int> met;
  for (int trial = 0; trial < 20'000; ++trial) {
    const auto board = strewn_ending(*rules, random);
    const int seat = board->mover();
    const int worth = worth_for(*tables, seat, *board);
    int best = -1;
    for (int move = 0; move < board->move_count(); ++move) {
      board->play(move);
      best = std::max(best, worth_for(*tables, seat, *board));
      board->undo();
    }
    ASSERT_EQ(worth, best) << board->fen();
    ++met[worth];
    if (worth == 0 || trial > 2000) continue;
    while (!board->outcome().finished()) board->play(best_known_move(*tables, *board));
    ASSERT_EQ(worth_for(*tables, seat, *board), worth) << board->rewound()->fen();
  }
  for (const int worth : {-1, 0, 1}) EXPECT_GT(met[worth], 1000);
}

INSTANTIATE_TEST_SUITE_P(Each, DraughtsTables, testing::ValuesIn(kNewerDraughts),
                         [](const auto& test) { return test.param; });

class Proofs : public testing::TestWithParam<const char*> {
 protected:
  /// An ending that is won with all the time in the world, with random counts.
  std::unique_ptr<Board> hurried_ending() {
    auto board = strewn_ending(*rules, random);
    while (board->outcome().finished() || tables->verdict(*board).plies < 3)
      board = strewn_ending(*rules, random);
    const auto some = [&](int limit) { return random.below(2) == 0 ? 0 : random.below(limit); };
    const int quiet =
        some(rules->info().name == "checkers" || rules->info().name == "italian" ? 80 : 50);
    return rules->board(fmt::format("{}:H{}:C{},{},{},{},0", board->fen(), quiet, some(12),
                                    some(32), some(10), some(60)));
  }

  /// The best of what the moves lead to, by `worth`.
  template <class Worth>
  static int best_of(Board& board, const Worth& worth) {
    int best = -1;
    for (int move = 0, seat = board.mover(); move < board.move_count(); ++move) {
      board.play(move);
      best = std::max(best, worth(seat));
      board.undo();
    }
    return best;
  }

  SharedRules rules = make_rules(GetParam());
  SharedOracle tables = Tabled(GetParam()).tables;
  Random random{11};
};

// A game with its counts cannot go on for ever. So verdicts that all follow from those a move
// later, down to the rules' own results, are right, and the moves that keep them are the best.
TEST_P(Proofs, UnderRandomCountsEachIsWhatHappensAgainstTheBestDefence) {
  const auto player = rules->baseline({.hash_megabytes = 1, .oracle = tables});
  std::map<bool, int> decided;
  for (int trial = 0; trial < 500; ++trial) {
    const auto board = hurried_ending();
    if (board->outcome().finished()) continue;
    SCOPED_TRACE(board->saved_fen());
    const Thought claim = player->think(*board, {.depth = 1, .analyse = true});
    ASSERT_TRUE(claim.proven);
    while (!board->outcome().finished()) {
      ASSERT_EQ(worth_for(*tables, board->mover(), *board),
                best_of(*board, [&](int seat) { return worth_for(*tables, seat, *board); }))
          << board->saved_fen();
      board->play(best_known_move(*tables, *board));
    }
    const Value played = Value::of(board->outcome());
    ASSERT_EQ(claim.value.value_or(Value()).win, played.win);
    ++decided[board->outcome().decisive()];
  }
  EXPECT_GT(decided[true], 100);
  EXPECT_GT(decided[false], 5);
}

TEST_P(Proofs, WhatASearchProvesWithoutTablesHoldsUnderTheCounts) {
  const auto baseline = rules->baseline({.hash_megabytes = 1});
  const auto network = rules->alpha_beta(blank_network, {.hash_megabytes = 1});
  const auto tree = make_tree_player(*rules, blank_network());
  int proofs = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const auto board = hurried_ending();
    for (Player* player : {baseline.get(), network.get(), tree.get()}) {
      // What it has stored with the counts at their start must not be believed later.
      player->think(*rules->board(board->fen()), {.nodes = 3000, .analyse = true});
      if (board->outcome().finished()) continue;
      const Thought claim = player->think(*board, {.nodes = 3000, .analyse = true});
      if (!claim.proven) continue;
      ++proofs;
      ASSERT_EQ(claim.value.value_or(Value()).win, Value::of(tables->verdict(*board).outcome).win)
          << board->saved_fen();
    }
  }
  EXPECT_GT(proofs, 50);
}

INSTANTIATE_TEST_SUITE_P(Each, Proofs,
                         testing::Values("checkers", "international", "russian", "brazilian",
                                         "pool", "italian"),
                         [](const auto& test) { return test.param; });

TEST(DraughtsEndings, ThreeKingsCatchOneOnlyIfItIsOffTheLongDiagonalAndTimeIsLeft) {
  const auto [rules, tables] = Tabled("russian");
  EXPECT_EQ(worth_for(*tables, 0, *rules->board("W:WKa1,Kc1,Ke1:BKb8")), 1);
  EXPECT_EQ(worth_for(*tables, 0, *rules->board("W:WKa1,Kc1,Ke1:BKb8:C0,26,0,0,0")), 0);
  EXPECT_EQ(worth_for(*tables, 0, *rules->board("W:WKa3,Kc1,Ke1:BKh8")), 0);
}

TEST(DraughtsEndings, ACountThatRunsOnOverTheMovesOfMenSpoilsAWin) {
  const auto [rules, tables] = Tabled("brazilian");
  EXPECT_EQ(worth_for(*tables, 0, *rules->board("W:WKf8,Kf6,d4:BKh4:H2")), 1);
  EXPECT_EQ(worth_for(*tables, 0, *rules->board("W:WKf8,Kf6,d4:BKh4:H2:C6,2,0,53,0")), 0);
}

TEST(DraughtsEndings, AWinIsNoneOnceItsOnlyWayWouldBeAThirdOccurrence) {
  const auto [rules, tables] = Tabled("checkers");
  Random random(4);
  int spoiled = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    const auto board = strewn_ending(*rules, random);
    if (tables->verdict(*board).plies < 6) continue;
    // Both sides go to and fro, and then play their best.
    for (int ply = 0; ply < 7 && !board->outcome().finished(); ++ply) {
      if (ply < 2) {
        board->play(best_known_move(*tables, *board));
        continue;
      }
      const auto earlier = board->clone();
      earlier->undo();
      earlier->undo();
      const auto route = earlier->route(board->history()[ply - 2]);
      const auto back = board->matching(route.back() + "-" + route.front());
      if (back.empty()) break;
      board->play(back[0]);
    }
    const int worth = worth_for(*tables, 0, *board);
    spoiled += worth != worth_for(*tables, 0, *rules->board(board->saved_fen())) ? 1 : 0;
    while (!board->outcome().finished()) board->play(best_known_move(*tables, *board));
    ASSERT_EQ(worth_for(*tables, 0, *board), worth) << board->rewound()->fen();
  }
  EXPECT_GT(spoiled, 10);
}

/// Searches believe the tables wherever every count is at its start.
void expect_every_fresh_win_proven(const draughts::Variant& variant, const TableRequest& request) {
  using namespace draughts;
  const SharedOracle oracle = Tablebases(variant).open(request);
  const auto& tables = dynamic_cast<const OracleOf<draughts::Position>&>(*oracle);
  const Solved believed = [&](const draughts::Position& at) {
    const auto [outcome, plies] = tables.probe({at.own, at.enemy, at.kings, at.mover});
    return outcome.drawn()            ? Entry()
           : outcome.won_by(at.mover) ? Entry::win(plies)
                                      : Entry::loss(plies);
  };
  std::atomic<int64_t> wins = 0;
  const auto check_all = [&](const Balance& balance) {
    const Material& material = balance.material();
    if (material.own_kings == 0 || material.enemy_kings == 0) return;
    const Prover prover(variant, believed);
    for_each_placement(*variant.board, material, [&](auto first, auto second) {
      for_each_position(*variant.board, material, first, second, [&](const auto& position) {
        for (const draughts::Position& either : {position, position.passed()}) {
          if (believed(either).drawn()) continue;
          ++wins;
          EXPECT_FALSE(prover.entry_of(either).drawn()) << fen_of(variant, either);
        }
      });
    });
  };
  tbb::parallel_for_each(balances_of(*variant.board, request.pieces, request.pieces), check_all);
  EXPECT_GT(wins, 500'000);
}

TEST(DraughtsEndings, EveryWinOfFourPiecesHoldsWithTheCountsAtTheirStart) {
  for (const auto* variant : {&draughts::kRussian, &draughts::kBrazilian})
    expect_every_fresh_win_proven(*variant, {4, BUILD_DIR "/test-cache"});
}

class FivePieces : public testing::Test {
 protected:
  void SetUp() override {
    const char* folder = std::getenv("KINGMAKER_SIX_PIECES");
    if (folder == nullptr) GTEST_SKIP() << "it takes minutes: run .ci/full tables";
    request.folder = folder;
  }
  TableRequest request{.pieces = 5, .folder = {}, .build_large = true};
};

TEST_F(FivePieces, EveryRussianWinHoldsWithTheCountsAtTheirStart) {
  expect_every_fresh_win_proven(draughts::kRussian, request);
}

TEST_F(FivePieces, EveryBrazilianWinHoldsWithTheCountsAtTheirStart) {
  expect_every_fresh_win_proven(draughts::kBrazilian, request);
}

TEST(DraughtsEndings, TheLargeBoardHasOnePieceFewer) {
  const Scratch cache;
  const SharedRules rules = make_rules("international");
  EXPECT_ERROR(rules->endgames()->open({4, cache.path()}), "build --pieces 4 --game international");
  EXPECT_ERROR(rules->endgames()->open({5, cache.path(), true}), "2 to 4 pieces");
}

}  // namespace
}  // namespace kingmaker

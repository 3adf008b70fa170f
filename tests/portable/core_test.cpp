// The core as it runs in a browser: on io/portable/host.cpp, and with no data for ICU.
#include <gtest/gtest.h>
#include <unicode/utypes.h>

#include "engine/catalog.hpp"
#include "players/entrant.hpp"
#include "records/collection.hpp"

// Takes the place of the data in ICU's own library.
extern "C" const std::array<uint64_t, 16> U_ICUDATA_ENTRY_POINT{};

namespace kingmaker {
namespace {

TEST(Portable, IcuHasNoData) { EXPECT_THROW(Decoder("windows-1250"), UsageError); }

TEST(Portable, EveryShippedModelBeatsRandomMoves) {
  for (const char* game : {"checkers", "international", "kalah", "connect-four"}) {
    const SharedRules rules = make_rules(game);
    PlayerSpec spec = PlayerSpec::parse("shipped");
    spec.table_pieces = 0;
    const std::array players{make_entrant(spec, rules).make(),
                             make_entrant(PlayerSpec::parse("random"), rules).make()};
    const auto board = rules->start();
    while (!board->outcome().finished())
      board->play(players[board->mover()]->think(*board, {.nodes = 2000}).move);
    EXPECT_TRUE(board->outcome().won_by(0)) << game;
  }
}

TEST(Portable, TablesAreBuiltAndReadBack) {
  const TemporaryFolder cache;
  const SharedRules rules = make_rules("checkers");
  for (int time = 0; time < 2; ++time) {
    const SharedOracle oracle = rules->endgames()->open({3, cache.path()});
    EXPECT_TRUE(oracle->outcome(*rules->board("B:WK1:BK14,K23")).won_by(0));
  }
}

TEST(Portable, TypesetGamesAreRead) {
  const Collection games("[Black \"Dvořák\"]\n1. 11–15 22–18 2. 15×22 {½} *\n", "UTF-8",
                         make_rules("checkers"));
  EXPECT_EQ(games.entry(1).players, "Dvořák");
  EXPECT_EQ(games.game(1).replay.board->plies(), 3);
}

TEST(Portable, WhatNeedsTheHostIsRefused) {
  EXPECT_THROW(make_entrant(PlayerSpec::parse("hub,cmd=true"), make_rules("checkers")).make(),
               Error);
  EXPECT_THROW(load_plugin("/proc/self/exe"), Error);
}

}  // namespace
}  // namespace kingmaker

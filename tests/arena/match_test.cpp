#include "arena/match.hpp"

#include "engine/search/simple_players.hpp"
#include "players/relay.hpp"
#include "records/pdn/writer.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

SharedRules checkers() { return make_rules("checkers"); }

TEST(Openings, AreDistinctBalancedRepeatableAndDeeperOnlyWhenNeeded) {
  for (const auto& [count, plies] : {std::pair{150, 3}, {300, 4}}) {
    const std::vector<Opening> openings = generate_openings(*checkers(), count);
    std::set<std::string> positions;
    for (const Opening& opening : openings) {
      EXPECT_EQ(opening.moves.size(), plies);
      positions.insert(opening.board(*checkers())->fen());
      // Seen by a deeper search than the one that picked it, nobody is a whole man down.
      if (plies == 3) {
        EXPECT_LT(std::abs(checkers()
                               ->baseline({1})
                               ->think(*opening.board(*checkers()), {.depth = 7, .analyse = true})
                               .score),
                  100);
      }
    }
    EXPECT_EQ(positions.size(), count);

    EXPECT_EQ(generate_openings(*checkers(), count).back().moves, openings.back().moves);
  }
}

TEST(Openings, AreReadAsMovesPositionsOrPdn) {
  const Scratch folder;
  const std::string fen = checkers_at("", "9-13 22-17 13x22")->fen();
  for (const std::string& text : std::vector<std::string>{
           "# ballots\r\n9-13 22-17 13x22\r\n", "1. 9-13 22-17 2.13x22 *", "9-13, 22-17, 13-22",
           join({fen, fen}, "\n"), "B:W21-32:B1-12 9-13 22-17 13x22",
           "[Event \"x\"]\n1. 9-13 22-17\n2. 13x22 *\n"}) {
    const std::vector<Opening> openings = read_openings(checkers(), folder.write("openings", text));
    ASSERT_EQ(openings.size(), 1) << text;
    EXPECT_EQ(openings[0].board(*checkers())->fen(), fen);
  }
  EXPECT_ERROR(read_openings(checkers(), folder.write("bad", "9-13\n\n9-15")),
               "line 3: '9-15' is not a legal move");
  EXPECT_ERROR(read_openings(checkers(), folder.write("empty", "")), "no openings");
}

TEST(Openings, TheOfficialBallotsAreReadWhole) {
  SKIP_WITHOUT_DATA();
  EXPECT_EQ(read_openings(checkers(), DATA_DIR "/openings/three-move.txt").size(), 156);
}

TEST(Match, InBatchesItHasTheSameResults) {
  class Counting : public BlankEvaluator {
   public:
    explicit Counting(size_t& widest) : widest_(&widest) {}
    void evaluate(std::span<Query> batch) override {
      BlankEvaluator::evaluate(batch);
      *widest_ = std::max(*widest_, batch.size());
    }

   private:
    size_t* widest_;
  };
  size_t widest = 0;
  const EvaluatorSource network =
      Relay::relayed([&] { return std::make_unique<Counting>(widest); });
  const std::vector<Opening> openings = generate_openings(*checkers(), 24);
  const Entrant opponent = yardstick(checkers(), PlayerKind::kBaseline, 1);
  const Entrant tree{
      "tree", [] { return make_tree_player(*checkers(), blank_network()); }, {.nodes = 400}};
  const MatchResult singly = play_match(checkers(), {tree, opponent}, openings);
  const Entrant batched{"batched", [&] { return make_tree_player(*checkers(), network()); },
                        tree.limits, 0, 24};
  const MatchResult together = play_match(checkers(), {batched, opponent}, openings);
  EXPECT_EQ(together.sets, singly.sets);
  EXPECT_EQ(together.draws, singly.draws);
  EXPECT_EQ(together.entrants[1].wins, singly.entrants[1].wins);
  EXPECT_EQ(widest, 24);
}

TEST(Match, EachOpeningIsPlayedFromBothSides) {
  const Entrant entrant = yardstick(checkers(), PlayerKind::kBaseline, 2);
  const MatchResult result =
      play_match(checkers(), {entrant, entrant}, generate_openings(*checkers(), 20));
  EXPECT_EQ(result.games, 40);
  EXPECT_EQ(result.sets, std::vector(20, 0.5)) << "the same player on both sides splits every pair";
  EXPECT_EQ(result.distinct_games, 20);
}

TEST(Match, RotatesThreeSeatsAndCreditsTheWinner) {
  const SharedRules rules = make_rules("chinese-checkers", {{"players", "3"}});
  std::set<std::string> seats_taken;
  const MatchOptions options{.on_game = [&](const MatchResult&, const GameRecord& game) {
    for (const std::string& seat : rules->info().seat_names) {
      if (game.tag(seat) == "greedy") seats_taken.insert(seat);
    }
  }};
  const MatchResult result = play_match(rules,
                                        one_against_all(*rules, {"greedy", make_greedy_player},
                                                        Entrant{"random", make_random_player}),
                                        generate_openings(*rules, 2), options);
  EXPECT_EQ(seats_taken.size(), 3);
  EXPECT_EQ(result.entrants[0].wins, 6);
}

TEST(Match, EveryBaselineCrushesRandomPlay) {
  for (const std::string& game : game_names()) {
    const SharedRules rules = make_rules(game);
    EXPECT_GT(play_match(rules,
                         {yardstick(rules, PlayerKind::kBaseline, 3),
                          Entrant{"random", make_random_player}},
                         generate_openings(*rules, 10))
                  .score()
                  .mean,
              0.9)
        << game;
  }
}

TEST(Match, AStopKeepsTheFinishedGames) {
  std::atomic<bool> stop = false;
  int recorded = 0;
  const MatchOptions options{.stop = &stop, .on_game = [&](const MatchResult&, const GameRecord&) {
                               stop = ++recorded >= 7;
                             }};
  const MatchResult result = play_match(
      checkers(), {Entrant{"random", make_random_player}, Entrant{"random", make_random_player}},
      generate_openings(*checkers(), 1000), options);
  EXPECT_EQ(result.games, recorded);
  EXPECT_THAT(recorded, testing::AllOf(testing::Ge(7), testing::Lt(2000)));
}

void play(LiveGame& table, std::string_view moves, double seconds = 0) {
  for (const std::string_view move : words(moves))
    table.play(table.board().parse_move(move), seconds);
}

TEST(LiveGame, TheMoveClockIsShorterWhenTheOnlyMoveIsAJump) {
  LiveGame table(checkers(), Opening(), {.move_seconds = 300, .forced_seconds = 60});
  EXPECT_EQ(table.allowance(), 300);
  play(table, "11-15 22-18");
  EXPECT_EQ(table.allowance(), 60);
  table.time_out(/*person=*/true);
  EXPECT_TRUE(table.outcome().won_by(1));
}

TEST(LiveGame, ByOptionAPersonLosesOnlyTheTurnAndAnEngineTheGame) {
  LiveGame table(checkers(), Opening(), {.move_seconds = 1, .timeout_loses_turn = true});
  table.time_out(/*person=*/true);
  EXPECT_THAT(to_pdn(table.record({"a", "b"})), HasSubstr("/FEN \"W:W21,"));
  play(table, "22-18 11-15");
  table.time_out(/*person=*/true);
  EXPECT_EQ(table.record({"a", "b"}).items.end()[-2].text, "18x11")
      << "a capture that is due is made";
  table.time_out(/*person=*/false);
  EXPECT_TRUE(table.outcome().won_by(1));
  while (table.undo_until([](int) { return true; })) {
  }
  EXPECT_EQ(table.board().fen(), checkers()->start()->fen());
}

TEST(LiveGame, TheGameClockGainsItsIncrementAndBoundsAnEngine) {
  LiveGame table(checkers(), Opening(), {.game_seconds = 10, .increment = 1});
  play(table, "11-15 22-17", 4);
  EXPECT_EQ(table.allowance(), 7);
  EXPECT_THAT(table.limits_for({.seconds = 100}).seconds,
              testing::AllOf(testing::Gt(1), testing::Le(3.5)));
}

TEST(LiveGame, TheRefereeDecidesAfterTwentyPliesOfKings) {
  for (const auto& [fen, result] : {std::pair{"B:WK32:B4,K1:H19", "1-0"},
                                    {"B:WK32,29:B4,K1:H19", "1/2-1/2"},
                                    {"B:WK32,K29:B4,K1:H19", "0-1"},
                                    {"B:WK32:B4,K1:H18", "*"}}) {
    LiveGame table(checkers(), Opening{fen}, {.referee = true});
    play(table, "1-5");
    EXPECT_EQ(result_text(table.outcome(), 2), result) << fen;
  }
  EXPECT_ERROR(TableRules{.referee = true}.require_fit(*make_rules("kalah")), "does not apply");
}

TEST(LiveGame, TouchMoveBindsTheFirstPieceThatCanMove) {
  LiveGame table(checkers(), Opening{}, {.touch_move = TouchMove::kRefused});
  for (const char* square : {"1", "22", "11", "9"}) table.touch(square);
  EXPECT_ERROR(table.play(table.board().parse_move("9-13"), 0), "the piece on 11");
  table.play(table.board().parse_move("11-15"), 0);
  EXPECT_EQ(table.touched(), "");

  LiveGame strict(checkers(), Opening{}, {.touch_move = TouchMove::kLoses});
  strict.touch("11");
  strict.play(strict.board().parse_move("9-13"), 0);
  EXPECT_TRUE(strict.outcome().lost_by(0));
}

TEST(LiveGame, ACaptureMadeForALatePlayerKeepsToTheTouchedPiece) {
  LiveGame table(
      checkers(), Opening{"B:W6,8:B1,4"},
      {.move_seconds = 1, .timeout_loses_turn = true, .touch_move = TouchMove::kRefused});
  table.touch("4");
  table.time_out(/*person=*/true);
  EXPECT_EQ(table.tree().node(table.tree().line().back()).step.text, "4x11");
}

TEST(LiveGame, EnginesAgreeDrawsOnlyByOption) {
  const Entrant peaceful{"peaceful", [] { return make_policy_player(blank_network()); }};
  for (const bool offers : {false, true}) {
    int agreed = 0;
    play_match(checkers(), {peaceful, peaceful}, generate_openings(*checkers(), 10),
               {.table = {.draw_offers = offers},
                .on_game = [&](const MatchResult&, const GameRecord& game) {
                  agreed += game.tag("Termination") == "agreed" ? 1 : 0;
                }});
    EXPECT_EQ(agreed > 0, offers);
  }
}

TEST(Adjudicator, WaitsForPly40AndForFourLevelScoresFromEachSide) {
  const auto drawn_at = [](const std::function<Thought(int ply)>& thought_at) {
    const auto board = checkers_at("B:WK29,K30:BK3,K4");
    Adjudicator adjudicator;
    for (; board->plies() < 60; board->play(
             board->parse_move(std::array{"3-7", "30-26", "7-3", "26-30"}[board->plies() % 4]))) {
      if (adjudicator.draws(thought_at(board->plies()), *board)) return board->plies();
    }
    return -1;
  };
  const auto scoring = [](int score) { return Thought{.score = score, .score_reported = true}; };
  EXPECT_EQ(drawn_at([&](int) { return scoring(-10); }), 40);
  EXPECT_EQ(drawn_at([&](int ply) { return scoring(ply == 39 ? 11 : 0); }), 47);
  EXPECT_EQ(drawn_at([&](int ply) { return ply % 2 == 0 ? scoring(0) : Thought{}; }), -1)
      << "a player without a score has not agreed";
}

TEST(Adjudicator, WaitsLongerOnTheLargeBoardWhereGamesStayLevelForLong) {
  const auto board = make_rules("international")->board("W:WK47,K48:BK3,K4");
  Adjudicator adjudicator;
  while (!adjudicator.draws({.score_reported = true}, *board) && board->plies() < 200)
    board->play(board->parse_move(std::array{"47-42", "3-8", "42-47", "8-3"}[board->plies() % 4]));
  EXPECT_EQ(board->plies(), 100);
}

TEST(Match, AdjudicatesAndRecordsScoresOnlyByOption) {
  const Entrant peaceful{"peaceful", [] { return make_policy_player(blank_network()); }};
  for (const bool asked : {false, true}) {
    std::string games;
    play_match(
        checkers(), {peaceful, peaceful}, generate_openings(*checkers(), 10),
        {.table = {.adjudicate = asked},
         .record_scores = asked,
         .on_game = [&](const MatchResult&, const GameRecord& game) { games += to_pdn(game); }});
    EXPECT_EQ(games.find("adjudicated") != std::string::npos, asked);
    EXPECT_EQ(games.find("{+0/0}") != std::string::npos, asked);
  }
}

}  // namespace
}  // namespace kingmaker

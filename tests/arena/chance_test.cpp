#include <set>

#include "arena/balance.hpp"
#include "arena/game_check.hpp"
#include "arena/match.hpp"
#include "arena/rating/ladder.hpp"
#include "engine/plugin.hpp"
#include "selfplay/episode.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

/// The first seat passes, which draws, or bets. A bet wins with the chance `heads`, and otherwise
/// goes to `tails`: the second seat, the first again, or nobody. It has no score.
struct Wager {
  static constexpr int kMoveCapacity = 2;
  enum Stage : uint8_t { kChoice, kToss, kPassed, kHeads, kTails };
  using Position = Stage;
  using Move = Stage;

  double heads = 0.75;
  double missing = 0;
  Outcome tails = Outcome::win_for(1);

  static GameInfo info() {
    return {.name = "wager",
            .seat_names = {"A", "B"},
            .encoding = {.features = 64, .policy_outputs = 5}};
  }
  static Position start() { return kChoice; }
  static int mover(Position /*p*/) { return 0; }
  static bool by_chance(Position p) { return p == kToss; }
  double probability(Position /*p*/, Move side) const {
    return side == kHeads ? heads : 1 - heads - missing;
  }
  static void generate(Position p, FixedList<Move, kMoveCapacity>& moves) {
    if (p > kToss) return;
    moves.push_back(p == kChoice ? kToss : kHeads);
    moves.push_back(p == kChoice ? kPassed : kTails);
  }
  static Position after(Position /*p*/, Move move) { return move; }
  Outcome outcome(Position p, bool has_move) const {
    return has_move      ? Outcome()
           : p == kHeads ? Outcome::win_for(0)
           : p == kTails ? tails
                         : Outcome::draw();
  }
  static uint64_t key(Position p) { return scramble(p + 1); }
  // The choice and the toss look alike.
  static void describe(Position p, FeatureSet& features) {
    features.words[0] = p > kToss ? bit(p) : 0;
  }
  static PolicyIndex policy_index(Position /*p*/, Move move) { return {move, 0}; }
  static std::string position_text(Position p) { return std::string(1, "cbpht"[p]); }
  static Position parse_position(std::string_view text) {
    return static_cast<Stage>(std::string_view("cbpht").find(text));
  }
  static std::string move_text(Position /*p*/, Move move) { return position_text(move); }
  static std::string diagram(Position p, int /*seat*/) { return position_text(p); }
};

SharedRules wager(const Wager& game = {}) { return std::make_shared<RulesOf<Wager>>(game); }

Thought searched(const Wager& game, const char* fen = "") {
  const SharedRules rules = wager(game);
  return make_tree_player(*rules, blank_network())
      ->think(*rules->board(fen), {.nodes = 5000, .analyse = true});
}

TEST(Chance, AMoveIsWorthTheMeanOfItsRollsByTheirProbabilities) {
  const Thought good = searched({.heads = 0.75});
  EXPECT_THAT(good.line, ElementsAre(0));  // a line foretells no roll
  EXPECT_NEAR(good.value.value_or(Value()).win[0], 0.75, 0.01);
  EXPECT_EQ(searched({.heads = 0.4}).move, 1);
  EXPECT_NEAR(searched({.heads = 0.4}, "b").value.value_or(Value()).win[0], 0.4, 1e-4);
}

TEST(Chance, NothingIsProvenUnlessItHoldsForEveryRoll) {
  for (const char* fen : {"", "b"}) {
    EXPECT_FALSE(searched({.heads = 0.999}, fen).proven);
    EXPECT_FALSE(searched({.tails = Outcome::draw()}, fen).proven);
    EXPECT_TRUE(searched({.tails = Outcome::win_for(0)}, fen).proven);
  }
}

TEST(Chance, CheckGameAddsUpTheProbabilities) {
  EXPECT_TRUE(check_game(wager(), 100, 1).failures.empty());
  EXPECT_THAT(check_game(wager({.missing = 0.05}), 100, 1).failures.at(0).explanation,
              HasSubstr("add up to 0.95"));
  EXPECT_THAT(check_game(wager({.heads = 0}), 100, 1).failures.at(0).explanation,
              HasSubstr("list only what can happen"));
}

TEST(Chance, APairOfGamesSharesItsDiceAndNoPlayerChoosesThem) {
  const SharedRules rules = wager();
  const Entrant bettor = make_entrant(PlayerSpec::parse("rollout,sims=500"), rules);
  const MatchResult result = play_match(rules, {bettor, bettor}, generate_openings(*rules, 1000));
  EXPECT_THAT(result.sets, testing::Each(0.5));
  EXPECT_NEAR(result.seat_wins[0], 1500, 90);
  EXPECT_EQ(result.seat_wins[0] + result.seat_wins[1], 2000);
  EXPECT_EQ(result.mean_plies(), 2);
}

TEST(Chance, SelfPlayRollsFairlyAndLearnsFromThePositionBeforeTheRoll) {
  const SharedRules rules = wager();
  Episode episode(*rules, {.opening_plies = 0, .random_move_rate = 0});
  Query query;
  int bets = 0;
  int heads = 0;
  for (int seed = 0; seed < 2000; ++seed) {
    for (episode.start(seed); episode.advance(query);) BlankEvaluator().evaluate({&query, 1});
    const FinishedGame game = episode.finish();
    EXPECT_EQ(game.samples.size(), game.moves.size());
    bets += game.moves[0] == 0 ? 1 : 0;
    heads += game.moves == std::vector{0, 0} ? 1 : 0;
  }
  EXPECT_GT(bets, 1000);
  EXPECT_NEAR(1.0 * heads / bets, 0.75, 0.04);
}

TEST(Chance, AlphaBetaIsRefused) {
  EXPECT_ERROR(wager()->alpha_beta(blank_network, {}), "use search=mcts");
}

TEST(Ladder, WithoutAScoreItRestsOnRollouts) {
  const Ladder ladder = make_ladder(wager());
  EXPECT_EQ(ladder.anchor, "rollout,sims=64");
  EXPECT_EQ(ladder.rungs.back().entrant.name, "rollout,sims=512");
  EXPECT_EQ(wager()->baseline({})->think(*wager()->start(), {.depth = 6}).move, 0);
}

// At random, half of the games are passed, and three quarters of the rest are won.
TEST(Balance, ItsIntervalsCoverAKnownBias) {
  add_game(make_rules_of<Wager>, "wager");
  constexpr int kTrials = 1000;
  int shares = 0;
  int lengths = 0;
  for (uint64_t seed = 0; seed < kTrials; ++seed) {
    // For any one count of games, whole numbers make the coverage a little higher or lower.
    const int games = 50 + static_cast<int>(seed % 200);
    const GameTally row = measure_balance({"random", {"wager"}, games, {}, seed})[0].depths.back();
    shares += row.share(0).low <= 0.375 && 0.375 <= row.share(0).high ? 1 : 0;
    lengths += row.plies().low <= 1.5 && 1.5 <= row.plies().high ? 1 : 0;
  }
  EXPECT_NEAR(shares, 0.95 * kTrials, 20);
  EXPECT_NEAR(lengths, 0.95 * kTrials, 20);
  RecordProperty("covered", shares);
}

TEST(Balance, TheFirstPlayerWinsConnectFourMoreOftenTheDeeperBothThink) {
  const VariantBalance found = measure_balance({"shipped", {"connect-four"}, 200})[0];
  EXPECT_GT(found.depths.back().share(0).low, found.depths.front().share(0).high);
  EXPECT_GT(found.depths.back().distinct_games, 100);
  // Only the middle column wins, and the edges lose.
  EXPECT_GT(found.first_moves[3].share(0).low, found.first_moves[0].share(0).high);
}

TEST(Variety, AnyPlayerVariesByItsSeedAlone) {
  const SharedRules rules = make_rules("checkers");
  for (const std::string text :
       {"shipped,nodes=200", "shipped,sims=50", "shipped,search=policy", "baseline,depth=3"}) {
    const auto games = [&](const std::string& option) {
      const Entrant entrant = make_entrant(PlayerSpec::parse(text + option), rules);
      const auto player = entrant.make();
      std::set<std::vector<int>> played;
      for (int game = 0; game < 20; ++game) {
        player->new_game(game / 2);
        const auto board = rules->start();
        while (board->plies() < 16) board->play(player->think(*board, entrant.limits).move);
        played.insert(board->history());
      }
      return played.size();
    };
    EXPECT_EQ(games(""), 1) << text;
    EXPECT_THAT(games(",variety=100"), testing::AllOf(testing::Gt(5), testing::Le(10))) << text;
  }
}

TEST(GridLayout, ItsSymmetriesTurnDirectionsAndLeaveWhatIsOffTheBoard) {
  const GridLayout layout{.rows = 3,
                          .columns = 4,
                          .planes = 2,
                          .directions = {{-1, -1}, {-1, 0}, {-1, 1}},
                          .flags = 2,
                          .other_moves = 1};
  EXPECT_EQ(layout.encoding().features, 26);
  EXPECT_EQ(layout.encoding().policy_outputs, 37);
  EXPECT_EQ(layout.encoding().grid.policy[layout.move(2, 1, 1).first], (GridCell{1, 2, 1}));
  const Symmetry mirrored = layout.mirror();
  EXPECT_EQ(mirrored.features[layout.feature(1, 2, 0)], layout.feature(1, 2, 3));
  EXPECT_EQ(mirrored.features[layout.flag(1)], layout.flag(1));
  EXPECT_EQ(mirrored.policy[layout.move(2, 1, 0).first], layout.move(2, 2, 2).first);
  EXPECT_EQ(mirrored.policy[layout.other_move(0).first], 36);
  EXPECT_ERROR(layout.flip(), "has no image");
}

}  // namespace
}  // namespace kingmaker

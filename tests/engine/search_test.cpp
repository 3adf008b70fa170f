
#include "engine/search/fast_math.hpp"
#include "engine/search/simple_players.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

/// The result for seat 0 under perfect play, by exhaustion: 1, 0 or -1.
int minimax(Board& board) {
  if (board.outcome().finished())
    return board.outcome().drawn() ? 0 : board.outcome().won_by(0) ? 1 : -1;
  const int sign = board.mover() == 0 ? 1 : -1;
  int best = -1;
  for (int move = 0; move < board.move_count() && best < 1; ++move) {
    board.play(move);
    best = std::max(best, sign * minimax(board));
    board.undo();
  }
  return sign * best;
}

std::vector<std::unique_ptr<Board>> kalah_endings(const Rules& rules) {
  Random random(3);
  std::vector<std::unique_ptr<Board>> endings;
  while (endings.size() < 60) {
    std::array<int, 12> pits{};
    for (int stone = 0; stone < 6; ++stone) ++pits[random.below(12)];
    std::string fen = random.below(2) == 0 ? "S" : "N";
    for (int pit = 0; pit < 12; ++pit)
      fen += fmt::format("{}{}{}", pit % 6 == 0 ? ':' : ',', pits[pit], pit % 6 == 5 ? ",21" : "");
    if (auto board = rules.board(fen); board->move_count() > 1) endings.push_back(std::move(board));
  }
  return endings;
}

TEST(Search, EverySearchSolvesKalahEndingsDespiteExtraTurns) {
  const SharedRules rules = make_rules("kalah");
  const std::array players{
      make_tree_player(*rules, blank_network()),
      make_tree_player(*rules, nullptr),
      rules->baseline({}),
      rules->baseline({.threads = 3}),
      rules->alpha_beta(blank_network, {}),
      rules->alpha_beta(blank_network, {.threads = 3}),
      make_batched_tree_player(*rules, blank_network, {.keeps_tree = true}, 3, 8)};
  for (const auto& board : kalah_endings(*rules)) {
    const int truth = minimax(*board);
    for (const auto& player : players) {
      player->new_game(1);
      const Thought thought = player->think(*board, {.depth = 60, .nodes = 300'000});
      if (truth != 0) {
        EXPECT_EQ(thought.value.value_or(Value()).win[truth > 0 ? 0 : 1], 1) << board->fen();
      }
      board->play(thought.move);
      EXPECT_EQ(minimax(*board), truth) << board->fen();
      board->undo();
    }
  }
}

/// Believes that the mover wins, whoever that is.
class MoverWins : public BlankEvaluator {
 public:
  void evaluate(std::span<Query> batch) override {
    BlankEvaluator::evaluate(batch);
    for (Query& query : batch) query.value = Value::of(Outcome::win_for(0));
  }
};

TreeReport search(TreeSearch& tree, const Board& board, const TreeSettings& settings,
                  Evaluator& network, uint64_t seed = 1) {
  Query query;
  tree.begin(board, settings, seed);
  while (tree.next_leaf(query)) {
    EXPECT_GT(query.moves.size(), 1) << "a forced move was evaluated";
    network.evaluate({&query, 1});
    tree.receive(query);
  }
  return tree.report();
}

TEST(Mcts, KeepsTheSignOfAValueAcrossAnExtraTurn) {
  const SharedRules rules = make_rules("kalah");
  MoverWins network;
  const auto tree = rules->tree_search();
  const TreeReport report =
      search(*tree, *rules->start(), {.simulations = 6, .gumbel = true}, network);
  EXPECT_EQ(rules->start()->move_text(report.best), "S3");
  EXPECT_GT(report.moves[report.best].improved_prior, 0.99);
  EXPECT_GT(report.value.win[0], 0.99);
}

TEST(Mcts, CreditsAValueToTheRightOneOfThreeSeats) {
  const SharedRules rules = make_rules("chinese-checkers", {{"players", "3"}});
  MoverWins network;
  const auto tree = rules->tree_search();
  EXPECT_NEAR(
      search(*tree, *board_after(*rules, "", "d1-e5"), {.simulations = 1}, network).value.win[2], 1,
      1e-5);
}

TEST(Mcts, GumbelSpendsItsBudgetAndItsChoiceVariesWithTheSeed) {
  const SharedRules rules = make_rules("checkers");
  BlankEvaluator network;
  const auto tree = rules->tree_search();
  std::set<int> chosen;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    const TreeReport report =
        search(*tree, *rules->start(), {.simulations = 32, .gumbel = true}, network, seed);
    uint32_t visits = 0;
    for (const RootMove& move : report.moves) {
      visits += move.visits;
      EXPECT_NEAR(move.improved_prior, 1.0 / 7, 1e-3) << "equal values must leave the prior alone";
    }
    EXPECT_EQ(visits, 32);
    chosen.insert(report.best);
  }
  EXPECT_EQ(chosen.size(), 7);
}

uint32_t visits_of(const TreeReport& report) {
  uint32_t visits = 0;
  for (const RootMove& move : report.moves) visits += move.visits;
  return visits;
}

TEST(Mcts, AKeptTreeGoesOnFromAllThatLayBelowTheMovePlayed) {
  const SharedRules rules = make_rules("connect-four");
  BlankEvaluator network;
  const auto tree = rules->tree_search();
  const TreeSettings settings{.simulations = 500, .keeps_tree = true};
  const auto board = rules->start();
  const TreeReport first = search(*tree, *board, settings, network);
  const std::vector<int> line = tree->line(first.best);
  board->play(first.best);
  tree->begin(*board, settings, 1);
  // The first visit to a move only evaluates its position.
  EXPECT_EQ(visits_of(tree->report()), first.moves[first.best].visits - 1);
  EXPECT_EQ(tree->line(line[1]), std::vector(line.begin() + 1, line.end()));

  board->play(line[1]);
  EXPECT_GT(visits_of(search(*tree, *board, settings, network)), 500);
  board->play(0);
  tree->forget();
  EXPECT_EQ(visits_of(search(*tree, *board, settings, network)), 500);
}

TEST(Mcts, AKeptTreeIsNotTakenIntoAnotherGameWithTheSameMoves) {
  const SharedRules rules = make_rules("checkers");
  BlankEvaluator network;
  const auto tree = rules->tree_search();
  const TreeSettings settings{.simulations = 500, .keeps_tree = true};
  search(*tree, *rules->start(), settings, network);
  const auto other = rules->board("B:W21-31:B1-12");
  other->play(0);
  EXPECT_EQ(visits_of(search(*tree, *other, settings, network)), 500);
}

TEST(Mcts, BatchesFillAndSpendTheSimulationsExactly) {
  static std::atomic<int> leaves;
  static std::atomic<int> batches;
  class Counting : public BlankEvaluator {
    void evaluate(std::span<Query> batch) override {
      BlankEvaluator::evaluate(batch);
      leaves += static_cast<int>(batch.size());
      ++batches;
    }
  };
  const SharedRules rules = make_rules("connect-four");  // where nothing ends within six plies
  const EvaluatorSource network = [] { return std::make_unique<Counting>(); };
  for (const int threads : {1, 3}) {
    for (const uint64_t simulations : {1, 2, 37, 3000}) {
      leaves = batches = 0;
      const auto player = make_batched_tree_player(*rules, network, {}, threads, 16);
      EXPECT_EQ(player->think(*rules->start(), {.nodes = simulations}).nodes, simulations);
      EXPECT_EQ(leaves, simulations + 1);
    }
    if (threads == 1) {
      EXPECT_GT(leaves / batches, 10);
    }
  }
  EXPECT_ERROR(make_batched_tree_player(*rules, network, {}, 100, 100), "threads times batch");
}

TEST(Search, TheLosingSideTakesARepetitionAndTheWinningSideAvoidsIt) {
  const SharedRules rules = make_rules("checkers");
  const auto losing = board_after(*rules, "B:WK1:BK32,K31,K30", "32-28 1-5 28-32");
  const Thought thought = rules->baseline({})->think(*losing, {.depth = 4});
  EXPECT_EQ(losing->move_text(thought.move), "5-1");
  EXPECT_EQ(thought.score, 0);
  const auto winning = board_after(*rules, "W:WK1:BK32,K31,K30", "1-5 32-28 5-1");
  EXPECT_NE(winning->move_text(rules->baseline({})->think(*winning, {.depth = 4}).move), "28-32");
}

TEST(Mcts, ScoresARepetitionAsADrawWithoutGoingRoundIt) {
  const SharedRules rules = make_rules("checkers");
  const auto board = board_after(*rules, "B:WK1:BK32,K31,K30", "32-28 1-5 28-32");
  MoverWins network;  // so every move but the repetition looks lost
  const auto tree = rules->tree_search();
  const TreeReport report = search(*tree, *board, {.simulations = 2, .gumbel = true}, network);
  EXPECT_EQ(board->move_text(report.best), "5-1");
  EXPECT_EQ(tree->line(report.best).size(), 1);
}

TEST(Mcts, ChancesStayExactBeyondWhatAFloatCanCount) {
  // Both moves lead to forced lines that end in a draw by repetition, but for the network's say.
  const SharedRules rules = make_rules("checkers");
  const auto board = board_after(*rules, "B:WK1:BK32,K31,K30", "32-28 1-5 28-32");
  class Hopeless : public BlankEvaluator {
    void evaluate(std::span<Query> batch) override {
      BlankEvaluator::evaluate(batch);
      for (Query& query : batch) query.value = Value::of(Outcome::win_for(query.mover));
    }
  } network;
  const auto tree = rules->tree_search();
  const TreeReport report = search(*tree, *board, {.simulations = 40'000'000}, network);
  ASSERT_EQ(report.simulations, 40'000'000);
  EXPECT_NEAR(report.value.win[0] + report.value.win[1] + report.value.draw, 1, 1e-5);
}

TEST(Search, AnExceptionInAnyThreadComesBack) {
  class Failing : public BlankEvaluator {
    void evaluate(std::span<Query> /*batch*/) override { throw Error("the network failed"); }
  };
  const SharedRules rules = make_rules("checkers");
  for (const int failing : {0, 1, 2}) {
    int made = 0;
    const EvaluatorSource networks = [&]() -> std::unique_ptr<Evaluator> {
      return made++ == failing ? std::make_unique<Failing>() : blank_network();
    };
    EXPECT_ERROR(rules->alpha_beta(networks, {.threads = 3})->think(*rules->start(), {}),
                 "the network failed");
    made = 0;
    EXPECT_ERROR(make_batched_tree_player(*rules, networks, {}, 3, 4)->think(*rules->start(), {}),
                 "the network failed");
  }
}

TEST(AlphaBeta, TheBaselineWinsTwoKingsAgainstOne) {
  const SharedRules rules = make_rules("checkers");
  const auto board = rules->board("B:WK1:BK31,K32");
  const std::array players{rules->baseline({}), rules->baseline({})};
  while (!board->outcome().finished())
    board->play(players[board->mover()]->think(*board, {.depth = 12}).move);
  EXPECT_TRUE(board->outcome().won_by(0));
}

TEST(AlphaBeta, SeesCapturesBeyondItsDepth) {
  const SharedRules rules = make_rules("checkers");
  const auto board = rules->board("B:W22,26,31:B1,2,14");  // either step of 14 loses it
  EXPECT_FALSE(
      board->move_text(rules->baseline({})->think(*board, {.depth = 1}).move).starts_with("14"));
}

TEST(Search, EveryPlayerObeysAStopAndLeavesOutExcludedMoves) {
  const SharedRules rules = make_rules("checkers");
  const std::atomic<bool> stop = true;
  for (const auto& player :
       {make_tree_player(*rules, blank_network()), rules->baseline({.threads = 2}),
        make_greedy_player(), rules->alpha_beta(blank_network, {}),
        make_batched_tree_player(*rules, blank_network, {}, 3, 4),
        make_policy_player(blank_network()), make_random_player()}) {
    EXPECT_EQ(player->think(*rules->start(), {.stop = &stop, .excluded = {0, 1, 2, 3, 5, 6}}).move,
              4);
  }
}

TEST(AlphaBeta, ANetworkIsRefusedWithMoreThanTwoSeats) {
  EXPECT_ERROR(make_rules("chinese-checkers", {{"players", "3"}})->alpha_beta(blank_network, {}),
               "use search=mcts");
}

TEST(FastMath, StaysWithinItsStatedError) {
  for (int step = 0; step < 2000; ++step) {
    const float x = static_cast<float>(-step) / 67;
    EXPECT_NEAR(fast_exp(x) / std::exp(x), 1, 2e-4);
    EXPECT_NEAR(fast_log(std::exp(x + 10)), x + 10, 2e-3);
  }
}

}  // namespace
}  // namespace kingmaker

// The chances that analysis reports, against what really happens.
#include <iostream>

#include "arena/openings.hpp"
#include "nn/native.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

class Chances : public testing::Test {
 protected:
  Value analysed(const Board& board) const {
    player->new_game(1);
    return player->think(board, {.nodes = 20'000, .analyse = true}).value.value_or(Value());
  }

  /// Plays on for both sides, and calls `visit` at each position with a choice.
  Outcome play_out(Board& board, uint64_t nodes, const std::function<void()>& visit) const {
    while (!board.outcome().finished()) {
      if (board.move_count() > 1) visit();
      board.play(player->think(board, {.nodes = nodes}).move);
    }
    return board.outcome();
  }

  SharedRules rules = make_rules("checkers");
  EvaluatorSource network = native_network(load_model(SOURCE_DIR "/models/checkers.safetensors"));
  std::unique_ptr<Player> player = rules->alpha_beta(network, {});
};

/// How the chances of a draw fit the facts.
struct Forecasts {
  double count = 0;
  double said = 0;
  double happened = 0;
  double square_error = 0;

  void add(double chance, bool drawn) {
    ++count;
    said += chance;
    happened += drawn ? 1 : 0;
    square_error += std::pow(chance - (drawn ? 1 : 0), 2);
  }

  /// They have to beat always saying the true share of draws.
  void expect_fit(double most_bias) const {
    const double share = happened / count;
    std::cout << fmt::format("{} positions: {:.3f} said, {:.3f} drawn, mean square error {:.4f}\n",
                             count, said / count, share, square_error / count);
    EXPECT_GT(count, 100);
    EXPECT_NEAR(said / count, share, most_bias);
    EXPECT_LT(square_error / count, share * (1 - share));
  }
};

constexpr const char* kBookDraw = "B:W24,19,K3:BK18,K11";

TEST_F(Chances, ABookDrawIsCalledLikelyToBeDrawnAtAnyDepth) {
  // As in analysis, which has the usual tables. They do not reach the position itself.
  const auto analyst = rules->alpha_beta(network, {.oracle = tables_of(*rules, 4)});
  for (uint64_t nodes = 1000; nodes < 2'000'000; nodes *= 2) {
    analyst->new_game(1);
    const Thought thought = analyst->think(*rules->board(kBookDraw), {.nodes = nodes});
    EXPECT_GT(thought.value.value_or(Value()).draw, 0.5) << nodes;
  }
}

// The draw is a sacrifice on the fifth ply, and without tables a short search takes it for a loss.
TEST_F(Chances, WithoutTablesTheyFollowTheScoreAndFindTheDrawByFourThousandNodes) {
  uint64_t last_wrong = 0;
  for (uint64_t nodes = 1000; nodes < 2'000'000; nodes *= 2) {
    const Thought thought = player->think(*rules->board(kBookDraw), {.nodes = nodes});
    const Value value = thought.value.value_or(Value());
    EXPECT_NEAR(value.share(0, 2), 1 / (1 + std::exp(-thought.score / 100.0)), 1e-4) << nodes;
    EXPECT_EQ(value.draw > 0.5, thought.score >= -100) << nodes;
    if (value.draw <= 0.5) last_wrong = nodes;
  }
  EXPECT_LT(last_wrong, 4000);
}

TEST_F(Chances, FitTheTables) {
  const SharedOracle tables = tables_of(*rules, 4);
  Forecasts forecasts;
  for (const Opening& opening : generate_openings(*rules, 300)) {
    const auto board = opening.board(*rules);
    bool asked = false;
    play_out(*board, 300, [&] {
      const Outcome truth = tables->verdict(*board).outcome;
      if (truth.finished() && !std::exchange(asked, true))
        forecasts.add(analysed(*board).draw, truth.drawn());
    });
  }
  forecasts.expect_fit(0.15);
}

/// The network learned from games of 32 simulations a move, so its chances are those of quick
/// games.
TEST_F(Chances, FitGamesThatArePlayedOut) {
  Forecasts forecasts;
  for (const Opening& opening : generate_openings(*rules, 200)) {
    const auto board = opening.board(*rules);
    std::vector<float> said;
    const Outcome outcome = play_out(*board, 300, [&] {
      if (board->plies() % 16 == 0 && board->plies() < 80) said.push_back(analysed(*board).draw);
    });
    for (const float chance : said) forecasts.add(chance, outcome.drawn());
  }
  forecasts.expect_fit(0.15);
}

}  // namespace
}  // namespace kingmaker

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
  std::unique_ptr<Player> player =
      rules->alpha_beta(native_network(load_model(SOURCE_DIR "/models/checkers.safetensors")), {});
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

TEST_F(Chances, ABookDrawIsCalledLikelyToBeDrawnAtAnyDepthThatSeesIt) {
  // The draw is a sacrifice on the fifth ply. A search may see the threat to it first.
  constexpr uint64_t kEnoughNodes = 4000;
  for (uint64_t nodes = 1000; nodes < 2'000'000; nodes *= 2) {
    const Thought thought = player->think(*rules->board("B:W24,19,K3:BK18,K11"), {.nodes = nodes});
    if (nodes < kEnoughNodes && thought.score < -100) continue;
    EXPECT_GT(thought.value.value_or(Value()).draw, 0.5) << nodes;
  }
}

TEST_F(Chances, FitTheTables) {
  const SharedRules informed = rules->with_tables({4, BUILD_DIR "/test-cache"});
  Forecasts forecasts;
  for (const Opening& opening : generate_openings(*rules, 300)) {
    const auto board = opening.board(*rules);
    bool asked = false;
    play_out(*board, 300, [&] {
      const Outcome truth = informed->adopt(*board)->verdict().outcome;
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

#include "train/learner.hpp"
#include "nn/native.hpp"
#include "nn/networks.hpp"
#include "selfplay/selfplay.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/random_patterns.hpp"
#include "train/replay.hpp"

namespace kingmaker {
namespace {

const Architecture kSmallResNet{.kind = "resnet", .blocks = 2, .channels = 8};

class LearnerTest : public testing::Test {
 protected:
  void prepare(const std::string& game) {
    const SharedRules rules = make_rules(game);
    const std::atomic<bool> never = false;
    model = untrained_model(rules->info(), {}, 1);
    window = ReplayWindow();
    window.add(SelfPlay(rules, {.settled_chance = 2, .max_moves = 30}, 1)
                   .play(blank_network, 4, 1, never)
                   .samples);
  }

  Learner::Feed feed() const {
    return [this](int, int rows, Batch& batch) {
      window.draw(model.encoding, rows, Random(1), batch);
    };
  }

  /// A tenth of the gradient.
  Tensors moments_after_a_step(LearnerSettings settings, int slices) const {
    settings.momentum = 0.9;
    Learner learner(model, {model.tensors}, settings, slices);
    learner.step(feed(), 0, 0.001);
    return learner.state().first_moments;
  }

  Model model;
  ReplayWindow window;
};

TEST_F(LearnerTest, TheSparseKernelsGiveLibTorchsOwnGradient) {
  for (const std::string& game : game_names()) {
    prepare(game);
    const Tensors dense = moments_after_a_step({.batch = 64, .kernels = "dense"}, 1);
    const Tensors sparse = moments_after_a_step({.batch = 128, .kernels = "sparse"}, 2);
    for (const auto& [name, tensor] : dense) {
      EXPECT_GT(std::ranges::max(tensor.values), 1e-6) << name;
      EXPECT_THAT(sparse.at(name).values,
                  testing::Pointwise(testing::FloatNear(1e-6F), tensor.values))
          << game << " " << name;
    }
  }
}

TEST_F(LearnerTest, PatternsLearnAtTheirOwnRate) {
  prepare("international");
  model = untrained_model(make_rules("international")->info(), {.pattern_rows = 4}, 1);
  Learner learner(model, {model.tensors}, {.batch = 64, .weight_decay = 0, .pattern_rate = 0.25},
                  3);
  learner.step(feed(), 0, 0.001);
  // AdamW's first step is as long as its rate. Both tensors start at zero.
  const auto longest_step = [&](const char* name) {
    const std::vector<float> values = learner.state().weights.at(name).values;
    return std::max(std::ranges::max(values), -std::ranges::min(values));
  };
  EXPECT_NEAR(longest_step("policy.bias"), 0.001, 1e-6);
  EXPECT_NEAR(longest_step("pattern.weight"), 0.00025, 1e-6);
}

TEST_F(LearnerTest, TheSparseKernelsTakePatternsAndSizesThatFillNoTile) {
  prepare("checkers");
  model = with_random_patterns(untrained_model(make_rules("checkers")->info(),
                                               {.width = 192, .hidden = 7, .pattern_rows = 3}, 1));
  const Tensors dense = moments_after_a_step({.batch = 131, .kernels = "dense"}, 1);
  const Tensors sparse = moments_after_a_step({.batch = 131, .kernels = "sparse"}, 1);
  for (const auto& [name, tensor] : dense) {
    EXPECT_THAT(sparse.at(name).values,
                testing::Pointwise(testing::FloatNear(1e-6F), tensor.values))
        << name;
  }
}

TEST_F(LearnerTest, TheScoreErrorHasTheGradientOfItsDefinition) {
  prepare("checkers");
  // Every position then gets chances of a third each, and so an expected score of a half.
  std::ranges::fill(model.tensors["value.weight"].values, 0.0F);
  const double lead = 0.7 - 0.1;
  const Learner::Feed ahead = [&](int slice, int rows, Batch& batch) {
    feed()(slice, rows, batch);
    for (size_t at = 0; at < batch.value_targets.size(); ++at)
      batch.value_targets[at] = std::array{0.7F, 0.1F, 0.2F}[at % 3];
  };
  const auto slopes = [&](double weight) {
    Learner learner(model, {model.tensors}, {.batch = 64, .score_weight = weight, .momentum = 0.9},
                    1);
    learner.step(ahead, 0, 0.001);
    return learner.state().first_moments.at("value.bias").values;
  };
  // The loss is (W - L - lead)^2 / 2, and a logit moves its own chance by a third.
  EXPECT_NEAR(10 * (slopes(1)[0] - slopes(0)[0]), -lead / 3, 1e-5);
  EXPECT_NEAR(10 * (slopes(1)[1] - slopes(0)[1]), lead / 3, 1e-5);
  EXPECT_NEAR(10 * (slopes(1)[2] - slopes(0)[2]), 0, 1e-5);
}

TEST_F(LearnerTest, TheFirstStepDecaysEachWeightAndMovesItByTheRate) {
  prepare("checkers");
  Learner learner(model, {model.tensors}, {.batch = 64, .weight_decay = 0.5, .momentum = 0.9}, 1);
  learner.step(feed(), 0, 0.01);
  const LearnerState state = learner.state();
  const std::vector<float>& before = model.values("value.weight");
  for (size_t index = 0; index < before.size(); ++index) {
    const double gradient = 10.0 * state.first_moments.at("value.weight").values[index];
    EXPECT_NEAR(state.weights.at("value.weight").values[index],
                before[index] * 0.995 - 0.01 * gradient / (std::abs(gradient) + 1e-8), 1e-6);
  }
}

TEST_F(LearnerTest, MomentumSetsHowMuchOfAGradientEntersTheMeanButNotTheFirstStep) {
  prepare("checkers");
  const auto after_a_step = [&](double momentum) {
    Learner learner(model, {model.tensors}, {.batch = 64, .momentum = momentum}, 1);
    learner.step(feed(), 0, 0.01);
    return learner.state();
  };
  const LearnerState usual = after_a_step(0.9);
  const LearnerState steady = after_a_step(0.95);
  const std::vector<float>& means = usual.first_moments.at("value.bias").values;
  for (size_t index = 0; index < means.size(); ++index) {
    EXPECT_GT(std::abs(means[index]), 1e-5);
    EXPECT_NEAR(steady.first_moments.at("value.bias").values[index], means[index] / 2, 1e-7);
    EXPECT_NEAR(steady.weights.at("value.bias").values[index],
                usual.weights.at("value.bias").values[index], 1e-6);
  }
}

TEST_F(LearnerTest, TheBlocksHoldEachWeightOnce) {
  prepare("international");
  for (const Architecture& network : {Architecture{.width = 320, .hidden = 7, .pattern_rows = 3},
                                      Architecture{.width = 64, .hidden = 200}, kSmallResNet}) {
    model = untrained_model(make_rules("international")->info(), network, 1);
    for (auto& [name, tensor] : model.tensors) std::ranges::fill(tensor.values, 0.01F);
    const auto after_a_step = [&](double decay) {
      Learner learner(model, {model.tensors}, {.batch = 64, .weight_decay = decay}, 3);
      learner.step(feed(), 0, 0.1);
      return learner.state().weights;
    };
    const Tensors kept = after_a_step(0);
    for (auto [name, decayed] : after_a_step(5)) {
      for (float& value : decayed.values) value += 0.005F;
      EXPECT_TRUE(testing::Value(
          decayed.values, testing::Pointwise(testing::FloatNear(1e-6F), kept.at(name).values)))
          << name;
    }
  }
}

TEST_F(LearnerTest, ABasisHoldsTheEigenvectorsOfItsCovariance) {
  prepare("checkers");
  Learner learner(model, {model.tensors}, {.batch = 64}, 1);
  for (int step = 0; step < 8; ++step) learner.step(feed(), step, 0.01);
  const Tensors bases = learner.state().bases;
  const std::vector<float>& basis = bases.at("hidden.weight.128.columns.vectors").values;
  const std::vector<float>& covariance = bases.at("hidden.weight.128.columns.covariance").values;
  constexpr size_t kSize = 32;
  const double largest = std::ranges::max(covariance);
  ASSERT_GT(largest, 0);
  for (size_t a = 0; a < kSize; ++a) {
    for (size_t b = 0; b < kSize; ++b) {
      double overlap = 0;
      double joint = 0;
      for (size_t i = 0; i < kSize; ++i) {
        overlap += basis[a * kSize + i] * basis[b * kSize + i];
        for (size_t j = 0; j < kSize; ++j)
          joint += basis[a * kSize + i] * covariance[i * kSize + j] * basis[b * kSize + j];
      }
      EXPECT_NEAR(overlap, a == b, 1e-5);
      EXPECT_NEAR(a == b ? 0 : joint / largest, 0, 1e-4);
    }
  }
}

TEST_F(LearnerTest, SlicesAndBlocksChangeNoCovariance) {
  prepare("checkers");
  // Every slice is fed the same samples, so each gradient is the same sum.
  const auto covariance = [&](int slices) {
    Learner learner(model, {model.tensors}, {.batch = 16 * slices}, slices);
    for (int step = 0; step < 20; ++step) learner.step(feed(), step, 0);
    std::vector<float> values = learner.state().bases.at("input.weight.0.rows.covariance").values;
    for (float& value : values) value /= static_cast<float>(slices * slices);
    return values;
  };
  const std::vector<float> whole = covariance(1);
  const float largest = std::ranges::max(whole);
  ASSERT_GT(largest, 0);
  for (const int slices : {3, 40}) {
    EXPECT_TRUE(testing::Value(covariance(slices),
                               testing::Pointwise(testing::FloatNear(largest / 1e4F), whole)));
  }
}

TEST_F(LearnerTest, SoapLearnsTheShippedModelsValuesInFewerStepsThanAdamW) {
  prepare("checkers");
  const std::atomic<bool> never = false;
  window = ReplayWindow();
  EpisodeSettings quick{.td_lambda = 0};
  quick.search.simulations = 4;
  window.add(SelfPlay(make_rules("checkers"), quick, 1)
                 .play(native_network(load_model(SOURCE_DIR "/models/checkers.safetensors")), 2000,
                       1, never)
                 .samples);
  // No network's loss can be below the entropy of the targets, so only the rest is compared.
  double entropy = 0;
  constexpr int kSteps = 300;
  constexpr int kRows = 4096;
  for (int step = kSteps - 50; step < kSteps; ++step) {
    Batch batch;
    window.draw(model.encoding, kRows, Random(step), batch);
    for (const float target : batch.value_targets)
      entropy -= target * std::log(target + 1e-9) / kRows;
  }
  const auto last_loss = [&](int basis_steps) {
    Learner learner(model, {model.tensors}, {.batch = kRows, .basis_steps = basis_steps}, 1);
    for (int step = 0; step < kSteps; ++step) {
      const auto fresh = [&](int, int rows, Batch& batch) {
        window.draw(model.encoding, rows, Random(step), batch);
      };
      learner.step(fresh, step, 0.0075);
      if (step == kSteps - 51) learner.take_losses();
    }
    EXPECT_EQ(learner.state().bases.empty(), basis_steps == 0);
    return (learner.take_losses().value - entropy) / 50;
  };
  EXPECT_LT(last_loss(64), 0.9 * last_loss(0));
}

TEST_F(LearnerTest, ItGoesOnFromItsStateAsIfNeverStopped) {
  prepare("checkers");
  const LearnerSettings settings{.batch = 64, .basis_steps = 8};
  Learner unbroken(model, {model.tensors}, settings, 2);
  LearnerState state{model.tensors};
  for (int step = 0; step < 18; ++step) {
    unbroken.step(feed(), step, 0.01);
    Learner resumed(model, state, settings, 2);
    resumed.step(feed(), step, 0.01);
    state = resumed.state();
  }
  EXPECT_TRUE(state.weights == unbroken.state().weights);
  state.bases.at("value.weight.0.rows.vectors") = {{1, 1}, {1}};
  EXPECT_ERROR(Learner(model, state, settings, 2), "rows.vectors' does not fit");
}

TEST_F(LearnerTest, AResidualNetworkLearnsInEitherPrecision) {
  prepare("checkers");
  model = untrained_model(make_rules("checkers")->info(), kSmallResNet, 1);
  std::vector<double> first_losses;
  for (const char* precision : {"float32", "bfloat16"}) {
    Learner learner(model, {model.tensors}, {.batch = 64}, 2,
                    choose_placement("cpu", precision, false));
    const auto step = [&](int number) {
      learner.step(feed(), number, 0.003);
      return learner.take_losses();
    };
    const Losses first = step(0);
    Losses last;
    for (int number = 1; number < 40; ++number) last = step(number);
    EXPECT_LT(last.value, first.value - 0.05) << precision;
    EXPECT_LT(last.policy, first.policy) << precision;
    first_losses.push_back(first.value);
  }
  EXPECT_NEAR(first_losses[0], first_losses[1], 0.02);
  EXPECT_NE(first_losses[0], first_losses[1]);
}

TEST_F(LearnerTest, TheCrossEntropiesAndTheirGradientsAreThoseOfTheDefinition) {
  prepare("checkers");
  // Every outcome, and every move of a position, is then as likely as any other.
  for (const char* name : {"value.weight", "policy.weight"})
    std::ranges::fill(model.tensors[name].values, 0.0F);
  Batch batch;
  feed()(0, 64, batch);
  double policy_loss = 0;
  std::vector<double> value_slopes(3);
  std::vector<double> policy_slopes(model.encoding.policy_outputs);
  for (int row = 0; row < 64; ++row) {
    const double moves = batch.move_counts[row];
    policy_loss += std::log(moves) / 64;
    for (int outcome = 0; outcome < 3; ++outcome)
      value_slopes[outcome] += (1.0 / 3 - batch.value_targets[3 * row + outcome]) / 64;
    const int factors = model.encoding.policy_factors;
    for (int use = 0; use < moves * factors; ++use) {
      const int at = row * batch.moves_per_row * factors + use;
      policy_slopes[batch.moves[at]] += 0.5 * (1 / moves - batch.policy_targets[at / factors]) / 64;
    }
  }
  Learner learner(model, {model.tensors},
                  {.batch = 128, .policy_weight = 0.5, .score_weight = 0, .momentum = 0.9}, 2);
  learner.step(feed(), 0, 0);
  Tensors moments = learner.state().first_moments;
  for (auto& entry : moments) {
    for (float& moment : entry.second.values) moment *= 10;
  }
  EXPECT_THAT(moments["value.bias"].values,
              testing::Pointwise(testing::DoubleNear(1e-5), value_slopes));
  EXPECT_THAT(moments["policy.bias"].values,
              testing::Pointwise(testing::DoubleNear(1e-5), policy_slopes));
  learner.step(feed(), 1, 0);
  const Losses two_steps = learner.take_losses();
  EXPECT_NEAR(two_steps.value, 2 * std::log(3), 1e-3);
  EXPECT_NEAR(two_steps.policy, 2 * policy_loss, 1e-3);
  EXPECT_EQ(learner.take_losses().value, 0);
}

TEST_F(LearnerTest, ALossThatIsNotFiniteIsToldHoweverManyStepsFollow) {
  prepare("checkers");
  model.tensors["value.bias"].values = {3e38F, -3e38F, -3e38F};
  Learner learner(model, {model.tensors}, {}, 1);
  for (int step = 0; step < 9; ++step) learner.step(feed(), step, 0.01);
  EXPECT_ERROR(learner.take_losses(), "not finite by step 9");
}

}  // namespace
}  // namespace kingmaker

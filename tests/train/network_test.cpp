#include "nn/native.hpp"
#include "nn/torch/evaluator.hpp"
#include "selfplay/selfplay.hpp"
#include "tests/support/fixtures.hpp"
#include "train/learner.hpp"
#include "train/replay.hpp"

namespace kingmaker {
namespace {

/// The tolerance that docs/formats.md states: the native kernels compute in 8 and 16 bits.
void expect_agreement(const Model& model) {
  const SharedRules rules = make_rules(model.game, model.rules);
  std::vector<Query> expected = random_queries(*rules, 500);
  torch_network(model)()->evaluate(expected);
  for (const std::string& target : vector_targets()) {
    std::vector<Query> actual = random_queries(*rules, 500);
    native_network(model, target)()->evaluate(actual);
    double worst_value = 0;
    double mean_value = 0;
    double worst_logit = 0;
    for (size_t row = 0; row < actual.size(); ++row) {
      double gap = std::abs(actual[row].value.draw - expected[row].value.draw);
      for (int seat = 0; seat < kMaxSeats; ++seat)
        gap = std::max<double>(
            gap, std::abs(actual[row].value.win[seat] - expected[row].value.win[seat]));
      worst_value = std::max(worst_value, gap);
      mean_value += gap / static_cast<double>(actual.size());
      for (int move = 0; move < actual[row].moves.size(); ++move) {
        worst_logit = std::max<double>(
            worst_logit, std::abs(actual[row].logits[move] - expected[row].logits[move]));
      }
    }
    std::cout << fmt::format("{} {}: chances {:.4f} mean, {:.4f} worst; logits {:.4f} worst\n",
                             rules->info().label(), target, mean_value, worst_value, worst_logit);
    EXPECT_LT(mean_value, 0.005);
    EXPECT_LT(worst_value, 0.05);
    // A logit sums one rounding error for each unit.
    EXPECT_LT(worst_logit, 0.3 * std::sqrt(std::max(1.0, model.architecture.width / 256.0)));
  }
}

TEST(Network, NativeAndLibTorchAgreeOnTrainedModelsForEveryVectorTarget) {
  int models = 0;
  for (const auto& entry : std::filesystem::directory_iterator(SOURCE_DIR "/models")) {
    if (entry.path().extension() != ".safetensors") continue;
    expect_agreement(load_model(entry.path()));
    ++models;
  }
  EXPECT_GT(models, 0);
}

TEST(Network, NativeAndLibTorchAgreeOnSizesThatNeedPadding) {
  Model model = untrained_model(make_rules("checkers")->info(), {.width = 192, .hidden = 40}, 1);
  for (float& weight : model.tensors["value.weight"].values)
    weight *= 8;  // so that positions differ
  expect_agreement(model);
}

const Architecture kResNet{.kind = "resnet", .blocks = 2, .channels = 8};

TEST(Network, AResidualOneSurvivesItsFileAndAnswersAlikeInAnyBatch) {
  for (const SharedRules& rules :
       {make_rules("checkers"), make_rules("chinese-checkers", {{"players", "4"}})}) {
    const Model model = untrained_model(rules->info(), kResNet, 1);
    const Model loaded = decode_model(encode_model(model));
    require_fit(loaded, rules->info());
    std::vector<Query> together = random_queries(*rules, 20);
    std::vector<Query> alone = together;
    torch_network(model)()->evaluate(together);
    const auto network = network_for(loaded, "cpu")();
    for (size_t row = 0; row < alone.size(); ++row) {
      network->evaluate({&alone[row], 1});
      EXPECT_NEAR(alone[row].value.draw, together[row].value.draw, 1e-5);
      EXPECT_NEAR(alone[row].logits[0], together[row].logits[0], 1e-4);
    }
    EXPECT_NE(together[0].value.draw, together[19].value.draw);
  }
}

TEST(Network, AGridThatDoesNotFitIsRefused) {
  Model model = untrained_model(make_rules("checkers")->info(), kResNet, 1);
  model.encoding.grid.policy[0].row = 8;
  EXPECT_ERROR(decode_model(encode_model(model)), "grid does not fit");
}

class LearnerTest : public testing::Test {
 protected:
  void prepare(const std::string& game) {
    const SharedRules rules = make_rules(game);
    const std::atomic<bool> never = false;
    model = untrained_model(rules->info(), {}, 1);
    window = ReplayWindow();
    window.add(SelfPlay(rules, {.settled_chance = 2, .max_moves = 30}, 1)
                   .play(blank_network, 4, 1, never)
                   .value_or(Harvest())
                   .samples);
  }

  Learner::Feed feed() const {
    return [this](int, int rows, Batch& batch) {
      window.draw(model.encoding, rows, Random(1), batch);
    };
  }

  Model model;
  ReplayWindow window;
};

TEST_F(LearnerTest, TheSparseKernelsGiveLibTorchsOwnGradient) {
  for (const std::string& game : game_names()) {
    prepare(game);
    const auto moments_after_a_step = [&](const LearnerSettings& settings, int slices) {
      Learner learner(model, {model.tensors}, settings, slices);
      learner.step(feed(), 0, 0.001);
      return learner.state().first_moments;  // a tenth of the gradient
    };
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

TEST_F(LearnerTest, AdamWsFirstStepDecaysEachWeightAndMovesItByTheRate) {
  prepare("checkers");
  Learner learner(model, {model.tensors}, {.batch = 64, .weight_decay = 0.5}, 1);
  learner.step(feed(), 0, 0.01);
  const LearnerState state = learner.state();
  const std::vector<float>& before = model.values("value.weight");
  for (size_t index = 0; index < before.size(); ++index) {
    const double gradient = 10.0 * state.first_moments.at("value.weight").values[index];
    EXPECT_NEAR(state.weights.at("value.weight").values[index],
                before[index] * 0.995 - 0.01 * gradient / (std::abs(gradient) + 1e-8), 1e-6);
  }
}

TEST_F(LearnerTest, AResidualNetworkLearnsInEitherPrecision) {
  prepare("checkers");
  model = untrained_model(make_rules("checkers")->info(), kResNet, 1);
  std::vector<double> first_losses;
  for (const char* precision : {"float32", "bfloat16"}) {
    Learner learner(model, {model.tensors}, {.batch = 64}, 2,
                    choose_placement("cpu", precision, false));
    const Losses first = learner.step(feed(), 0, 0.003);
    Losses last;
    for (int step = 1; step < 40; ++step) last = learner.step(feed(), step, 0.003);
    EXPECT_LT(last.value, first.value - 0.05) << precision;
    EXPECT_LT(last.policy, first.policy) << precision;
    first_losses.push_back(first.value);
  }
  EXPECT_NEAR(first_losses[0], first_losses[1], 0.02);
  EXPECT_NE(first_losses[0], first_losses[1]);
}

TEST_F(LearnerTest, ALossThatIsNotFiniteLeavesTheWeightsAlone) {
  prepare("checkers");
  model.tensors["value.bias"].values = {3e38F, -3e38F, -3e38F};
  Learner learner(model, {model.tensors}, {}, 1);
  EXPECT_ERROR(learner.step(feed(), 0, 0.01), "not finite");
  EXPECT_TRUE(learner.state().weights == model.tensors);
}

}  // namespace
}  // namespace kingmaker

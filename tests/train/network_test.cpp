#include "nn/native.hpp"
#include "nn/networks.hpp"
#include "selfplay/selfplay.hpp"
#include "tests/support/fixtures.hpp"
#include "train/learner.hpp"
#include "train/replay.hpp"

namespace kingmaker {
namespace {

/// The variance that rounding gives a position's logits. Rounding to a step adds a twelfth of its
/// square. The steps are 1/510 for each term of a first sum, 1/127 for an activation, and for a
/// policy weight 1/127 of the largest in its row.
std::vector<double> logit_variances(const Model& model, const Query& query) {
  const size_t width = model.architecture.width;
  const std::vector<float>& bias = model.values("input.bias");
  std::vector<double> sums(bias.begin(), bias.end());
  double terms = 1;
  for (int feature = 0; feature < model.encoding.features; ++feature) {
    if (!query.features.test(feature)) continue;
    ++terms;
    const float* row = &model.values("input.weight")[2 * width * feature];
    for (size_t unit = 0; unit < 2 * width; ++unit) sums[unit] += row[unit];
  }
  const auto square = [](double x) { return x * x; };
  const auto clip = [](double sum) { return std::clamp(sum, 0.0, 1.0); };
  std::vector<double> variances;
  for (const PolicyIndex move : query.moves) {
    std::vector<double> weights(width);
    double weight_noise = 0;
    for (int factor = 0; factor < model.encoding.policy_factors; ++factor) {
      const std::span row(
          &model.values("policy.weight")[width * (factor == 0 ? move.first : move.second)], width);
      std::ranges::transform(weights, row, weights.begin(), std::plus());
      weight_noise += square(std::ranges::max(row, {}, square) / 127) / 12;
    }
    double variance = 0;
    for (size_t unit = 0; unit < width; ++unit) {
      const double a = clip(sums[unit]);
      const double b = clip(sums[width + unit]);
      const double slopes = (a == sums[unit] ? b * b : 0) + (b == sums[width + unit] ? a * a : 0);
      const double activation_noise =
          (slopes * terms / square(510) + (slopes > 0 ? 1 / square(127) : 0)) / 12;
      variance += square(weights[unit]) * activation_noise + square(a * b) * weight_noise;
    }
    variances.push_back(variance + square(1e-4));  // and float32's own
  }
  return variances;
}

/// The tolerance that docs/formats.md states: the native kernels compute in 8 and 16 bits.
void expect_agreement(const Model& model) {
  const SharedRules rules = make_rules(model.game, model.rules);
  std::vector<Query> expected = random_queries(*rules, 500);
  torch_network(model)()->evaluate(expected);
  std::vector<std::vector<double>> variances;
  variances.reserve(expected.size());
  for (const Query& query : expected) variances.push_back(logit_variances(model, query));
  for (const std::string& target : vector_targets()) {
    std::vector<Query> actual = random_queries(*rules, 500);
    native_network(model, target)()->evaluate(actual);
    double worst_value = 0;
    double mean_value = 0;
    double worst_logit = 0;  // in standard deviations
    double widest_logit_gap = 0;
    double squares = 0;
    double logits = 0;
    for (size_t row = 0; row < actual.size(); ++row) {
      double gap = std::abs(actual[row].value.draw - expected[row].value.draw);
      for (int seat = 0; seat < kMaxSeats; ++seat)
        gap = std::max<double>(
            gap, std::abs(actual[row].value.win[seat] - expected[row].value.win[seat]));
      worst_value = std::max(worst_value, gap);
      mean_value += gap / static_cast<double>(actual.size());
      for (int move = 0; move < actual[row].moves.size(); ++move) {
        const double logit_gap = actual[row].logits[move] - expected[row].logits[move];
        const double error = logit_gap / std::sqrt(variances[row][move]);
        widest_logit_gap = std::max(widest_logit_gap, std::abs(logit_gap));
        worst_logit = std::max(worst_logit, std::abs(error));
        squares += error * error;
        ++logits;
      }
    }
    std::cout << fmt::format(
        "{} {}: chances {:.4f} mean, {:.4f} worst; logits {:.2f} typical, {:.2f} worst, {:.3f} "
        "apart\n",
        rules->info().label(), target, mean_value, worst_value, std::sqrt(squares / logits),
        worst_logit, widest_logit_gap);
    EXPECT_LT(mean_value, 0.005);
    EXPECT_LT(worst_value, 0.05);
    // A logit sums one rounding error for each unit.
    EXPECT_LT(widest_logit_gap, 0.3 * std::sqrt(std::max(1.0, model.architecture.width / 256.0)));
    // Of 100,000 sums of such errors, one is beyond 6 deviations once in 5,000 tries.
    EXPECT_LT(worst_logit, 6);
    EXPECT_LT(std::sqrt(squares / logits), 1.25);
  }
}

TEST(Network, NativeAndLibTorchAgreeOnTrainedModelsForEveryVectorTarget) {
  int models = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(SOURCE_DIR "/models")) {
    if (entry.path().extension() != ".safetensors") continue;
    expect_agreement(load_model(entry.path()));
    ++models;
  }
  EXPECT_GT(models, 0);
}

TEST(Network, RoundingAModelAsItIsPlayedChangesNoNativeAnswer) {
  const Model model = load_model(SOURCE_DIR "/models/reference/kalah.safetensors");
  const Model rounded = rounded_as_played(model);
  for (const char* layer : {"input.weight", "hidden.weight"})
    EXPECT_FALSE(rounded.values(layer) == model.values(layer)) << layer;
  EXPECT_TRUE(rounded_as_played(rounded).tensors == rounded.tensors);
  std::vector<Query> before = random_queries(*make_rules("kalah"), 200);
  std::vector<Query> after = before;
  native_network(model)()->evaluate(before);
  native_network(rounded)()->evaluate(after);
  for (size_t row = 0; row < before.size(); ++row)
    EXPECT_EQ(after[row].value.win, before[row].value.win);
}

TEST(Network, NativeAndLibTorchAgreeOnSizesThatNeedPadding) {
  Model model = untrained_model(make_rules("checkers")->info(), {.width = 192, .hidden = 40}, 1);
  for (float& weight : model.tensors["value.weight"].values)
    weight *= 8;  // so that positions differ
  expect_agreement(model);
}

Model with_random_patterns(Model model) {
  Random random(1);
  for (float& weight : model.tensors.at("pattern.weight").values) weight = random.uniform() - 0.5F;
  return rounded_as_played(std::move(model));
}

TEST(Network, NativeAndLibTorchAgreeOnPatterns) {
  for (const auto& [game, rows] :
       {std::pair{"international", 4}, {"italian", 3}, {"connect-four", 2}}) {
    const Model model =
        with_random_patterns(untrained_model(make_rules(game)->info(), {.pattern_rows = rows}, 1));
    expect_agreement(decode_model(encode_model(model)));
  }
}

TEST(Network, PatternsOfEightSquaresCoverTheLargeBoardAndOtherGridsMayRefuseThem) {
  const auto patterned = [](const char* game) {
    return untrained_model(make_rules(game)->info(), {.pattern_rows = 4}, 1);
  };
  EXPECT_THAT(patterned("international").tensors.at("pattern.weight").shape,
              ElementsAre(16 * 6561, 2));
  EXPECT_ERROR(patterned("connect-four"), "lower network.pattern_rows");
  EXPECT_ERROR(patterned("kalah"), "on a grid");
}

TEST(Network, NativeAndLibTorchAgreeWhereSumsPassSixteenBits) {
  for (const float shift : {4.0F, -4.0F, 100.0F}) {
    Model model = load_model(SOURCE_DIR "/models/checkers.safetensors");
    // With 24 men on the board these units sum to about 96, and with a few to under 64.
    std::vector<float>& weights = model.tensors["input.weight"].values;
    for (size_t at = 0; at < weights.size(); at += 8) weights[at] += shift;
    expect_agreement(model);
  }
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

TEST(Network, APlayerComputesInFloat32UnlessItIsToldOtherwise) {
  const Model model = untrained_model(make_rules("checkers")->info(), kResNet, 1);
  const auto answer = [](const EvaluatorSource& network) {
    std::vector<Query> queries = random_queries(*make_rules("checkers"), 1);
    network()->evaluate(queries);
    return queries[0].logits[0];
  };
  EXPECT_EQ(answer(network_for(model, "cpu")), answer(torch_network(model)));
  EXPECT_NE(answer(network_for(model, "cpu", "bfloat16")), answer(torch_network(model)));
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
                                      Architecture{.width = 64, .hidden = 200}, kResNet}) {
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
  model = untrained_model(make_rules("checkers")->info(), kResNet, 1);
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

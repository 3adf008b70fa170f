#include "nn/experts.hpp"
#include "nn/native.hpp"
#include "nn/networks.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/random_patterns.hpp"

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
  const Phases phases(model.tensors);
  std::vector<Model> experts(phases.experts());
  for (int expert = 0; expert < phases.experts(); ++expert)
    experts[expert] = expert_of(model, expert);
  std::vector<std::vector<double>> variances;
  variances.reserve(expected.size());
  for (const Query& query : expected) {
    const int pieces = query.features.count(model.encoding.feature_words());
    variances.push_back(logit_variances(experts[phases.expert_for(pieces)], query));
  }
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
  const Model model = load_model(SOURCE_DIR "/tests/formats/v1/run/model.safetensors");
  const Model rounded = rounded_as_played(model);
  for (const char* layer : {"input.weight", "hidden.weight"})
    EXPECT_FALSE(rounded.values(layer) == model.values(layer)) << layer;
  EXPECT_TRUE(rounded_as_played(rounded).tensors == rounded.tensors);
  std::vector<Query> before = random_queries(*rules_of(model), 200);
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
    Model model = load_model(SOURCE_DIR "/models/reference/checkers.safetensors");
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

}  // namespace
}  // namespace kingmaker

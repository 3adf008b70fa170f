// Needs only the kernels and Highway, so that it can be built for another processor.
#include "nn/kernels.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <iostream>

#include "engine/random.hpp"

namespace kingmaker {
namespace {

constexpr size_t kWidth = 256;
constexpr size_t kHidden = 32;
constexpr size_t kFeatures = 128;
constexpr size_t kOutputs = 8;

template <class T>
AlignedArray<T> filled(size_t size, int most, Random& random, T unit = 1) {
  auto array = hwy::AllocateAligned<T>(size);
  std::generate_n(array.get(), size, [&] { return unit * (random.below(2 * most + 1) - most); });
  return array;
}

PackedWeights random_weights(Random& random) {
  return {{.features = kFeatures, .policy_outputs = kOutputs},
          kWidth,
          kHidden,
          filled<int16_t>(kFeatures * 2 * kWidth, 200, random),
          filled<int16_t>(2 * kWidth, 400, random),
          filled<int8_t>(kWidth * kHidden, 127, random),
          filled<float>(kHidden, 9, random, 1e-5F),
          filled<float>(kHidden, 9, random, 0.1F),
          filled<float>(kHidden * kHidden, 9, random, 0.01F),
          filled<float>(kHidden, 9, random, 0.1F),
          filled<float>(3 * kHidden, 9, random, 0.1F),
          filled<float>(3, 9, random, 0.1F),
          filled<int8_t>(kOutputs * kWidth, 127, random),
          filled<float>(kOutputs, 9, random, 1e-4F),
          filled<float>(kOutputs, 9, random, 0.1F)};
}

/// The outcomes' logits and then the policy's, one number at a time.
std::vector<double> plain_forward(const PackedWeights& net, const FeatureSet& features) {
  const auto sum = [&](size_t unit) {
    int total = net.input_bias[unit];
    for (size_t feature = 0; feature < kFeatures; ++feature)
      total += features.test(static_cast<int>(feature))
                   ? net.input_weight[feature * 2 * kWidth + unit]
                   : 0;
    return std::clamp(total, 0, PackedWeights::kSumUnit);
  };
  std::vector<double> second(kHidden);
  std::vector<double> policy(kOutputs);
  for (size_t unit = 0; unit < kWidth; ++unit) {
    const int first = (sum(unit) * sum(kWidth + unit) + 1024) / 2048;
    for (size_t to = 0; to < kHidden; ++to)
      second[to] += first * net.hidden_weight[(unit / 4 * kHidden + to) * 4 + unit % 4];
    for (size_t to = 0; to < kOutputs; ++to)
      policy[to] += first * net.policy_weight[to * kWidth + unit];
  }
  for (size_t at = 0; at < kHidden; ++at)
    second[at] = std::max(0.0, second[at] * net.hidden_scale[at] + net.hidden_bias[at]);
  std::vector<double> logits(net.value_bias.get(), net.value_bias.get() + 3);
  for (size_t to = 0; to < kHidden; ++to) {
    double residual = net.residual_bias[to];
    for (size_t at = 0; at < kHidden; ++at)
      residual += second[at] * net.residual_weight[at * kHidden + to];
    for (size_t outcome = 0; outcome < 3; ++outcome)
      logits[outcome] +=
          (second[to] + std::max(0.0, residual)) * net.value_weight[outcome * kHidden + to];
  }
  for (size_t at = 0; at < kOutputs; ++at)
    logits.push_back(policy[at] * net.policy_scale[at] + net.policy_bias[at]);
  return logits;
}

TEST(Kernels, EveryTargetComputesWhatPlainLoopsDo) {
  Random random(1);
  const PackedWeights net = random_weights(random);
  for (const int64_t target : kernel_targets()) {
    std::cout << "target " << kernel_target_name(target) << "\n";
    Accumulator accumulator{{}, hwy::AllocateAligned<int16_t>(2 * kWidth)};
    std::copy_n(net.input_bias.get(), 2 * kWidth, accumulator.sums.get());
    Query query;
    for (uint16_t output = 0; output < kOutputs; ++output) query.moves.push_back({output, 0});
    for (int position = 0; position < 50; ++position) {
      query.features.words[position % 2] = random.bits();
      query.features.words[position % 2] &= random.bits();
      std::array<float, 3> outcomes{};
      forward_kernel(target)(net, accumulator, query, outcomes.data());
      const std::vector<double> expected = plain_forward(net, query.features);
      for (size_t at = 0; at < expected.size(); ++at)
        ASSERT_NEAR(at < 3 ? outcomes[at] : query.logits[at - 3], expected[at], 1e-4) << at;
    }
  }
}

TEST(Kernels, TheDotProductIsTakenFromLinuxsFlagForIt) {
  EXPECT_FALSE(has_arm_dot_product(0x887)) << "Cortex-A53";
  EXPECT_TRUE(has_arm_dot_product(0x10119fff)) << "Neoverse N1";
}

}  // namespace
}  // namespace kingmaker

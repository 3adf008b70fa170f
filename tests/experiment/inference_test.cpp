#include "train/experiment/inference.hpp"

#include <cmath>
#include <numbers>

#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

double normal(Random& random) {
  return std::sqrt(-2 * std::log(random.uniform())) *
         std::cos(2 * std::numbers::pi * random.uniform());
}

/// Now and then a run goes badly wrong.
double lopsided(Random& random) { return normal(random) - (random.below(10) == 0 ? 4 : 0); }

/// Every arm is compared with the same runs of the first, as in a real experiment.
std::vector<Finding> simulated(const Inquiry& inquiry, double lead, double (*luck)(Random&),
                               Random& random) {
  constexpr double kSeedDeviation = 20;
  std::vector<std::vector<std::optional<double>>> leads(inquiry.comparisons);
  for (int seed = 0; seed < inquiry.seeds; ++seed) {
    const double first = luck(random);
    for (auto& arm : leads) arm.emplace_back(lead + kSeedDeviation * (luck(random) - first));
  }
  std::vector<Finding> findings;
  findings.reserve(leads.size());
  for (const auto& arm : leads) findings.push_back(inquiry.judge(arm));
  return findings;
}

TEST(Inference, IdenticalArmsAreCalledDifferentAtMostOneTimeInTwenty) {
  constexpr int kExperiments = 5000;
  Random random(1);
  for (const auto& [inquiry, luck] : {std::pair{Inquiry{1, 3}, &normal},
                                      {{1, 8}, &normal},
                                      {{1, 40}, &normal},
                                      {{4, 10}, &normal},
                                      {{1, 20}, &lopsided}}) {
    int called = 0;
    int stopped = 0;
    for (int experiment = 0; experiment < kExperiments; ++experiment) {
      const std::vector<Finding> findings = simulated(inquiry, 0, luck, random);
      called += std::ranges::any_of(
          findings, [](const Finding& each) { return each.better() || each.worse(); });
      stopped += std::ranges::any_of(findings, &Finding::stopped_early);
    }
    fmt::print("{} arms, {} seeds: {} called, {} stopped\n", inquiry.comparisons + 1, inquiry.seeds,
               called, stopped);
    EXPECT_LE(called, kExperiments / 20);
    EXPECT_GE(called, kExperiments / 50);  // or it has thrown its power away
    EXPECT_LE(stopped, kExperiments / 100);
  }
}

TEST(Inference, TheForecastDifferenceIsFoundFourTimesInFive) {
  const Inquiry inquiry{1, 12};
  const double lead = inquiry.resolution(20 * std::numbers::sqrt2);
  Random random(2);
  int found = 0;
  for (int experiment = 0; experiment < 1000; ++experiment)
    found += simulated(inquiry, lead, normal, random)[0].better();
  EXPECT_NEAR(found, 800, 50);
}

TEST(Inference, TheIntervalIsStudentsAtNinetySixPerCent) {
  // The mean is 20 and its standard error 10 / sqrt(3); tables give t = 4.849 for two degrees.
  const std::vector<std::optional<double>> leads{10, 20, std::nullopt, 30};
  const Finding finding = Inquiry{1, 4}.judge(leads);
  EXPECT_EQ(finding.seeds, 3);
  EXPECT_NEAR(finding.elo.high, 20 + 4.849 * 10 / std::numbers::sqrt3, 0.01);
}

TEST(Inference, AnArmStopsOnlyWhenItIsBehindOnItsFirstSeeds) {
  std::vector<std::optional<double>> leads{-100, -110, -90, -100, 500};
  const Finding stopped = Inquiry{1, 10}.judge(leads);
  EXPECT_TRUE(stopped.stopped_early && stopped.worse());
  EXPECT_EQ(stopped.seeds, 4);
  EXPECT_FALSE((Inquiry{1, 10, false}.judge(leads).stopped_early));
  leads = {-100, std::nullopt, -110, -90, -100};
  EXPECT_FALSE((Inquiry{1, 10}.judge(leads).stopped_early));
  leads = {100, 110, 90, 100};
  EXPECT_FALSE((Inquiry{1, 10}.judge(leads).stopped_early));
}

}  // namespace
}  // namespace kingmaker

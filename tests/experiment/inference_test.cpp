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

using Leads = std::vector<std::optional<double>>;

/// Every arm is compared with the same runs of the first, as in a real experiment.
std::vector<Leads> simulated(const Inquiry& inquiry, double lead, double (*luck)(Random&),
                             Random& random) {
  constexpr double kSeedDeviation = 20;
  std::vector<Leads> leads(inquiry.comparisons);
  for (int seed = 0; seed < inquiry.seeds; ++seed) {
    const double first = luck(random);
    for (auto& arm : leads) arm.emplace_back(lead + kSeedDeviation * (luck(random) - first));
  }
  return leads;
}

TEST(Inference, IdenticalArmsAreEverCalledDifferentAtMostOneTimeInTwentyThoughEverySeedIsLookedAt) {
  constexpr int kExperiments = 5000;
  Random random(1);
  for (const auto& [inquiry, luck] : {std::pair{Inquiry{1, 40}, &normal},
                                      {{1, 300}, &normal},
                                      {{4, 60}, &normal},
                                      {{1, 300}, &lopsided}}) {
    const auto is_ever_called = [&, judged = inquiry](const Leads& leads) {
      for (size_t seeds = 2; seeds <= leads.size(); ++seeds) {
        const Finding finding = judged.judge(std::span(leads).first(seeds));
        if (finding.better() || finding.worse()) return true;
      }
      return false;
    };
    int called = 0;
    for (int experiment = 0; experiment < kExperiments; ++experiment)
      called += std::ranges::any_of(simulated(inquiry, 0, luck, random), is_ever_called) ? 1 : 0;
    fmt::print("{} arms, {} seeds: {} called\n", inquiry.comparisons + 1, inquiry.seeds, called);
    EXPECT_LE(called, kExperiments / 20);
    EXPECT_GE(called, kExperiments / 50);  // or it has thrown its power away
  }
}

TEST(Inference, TheForecastDifferenceIsFoundFourTimesInFive) {
  const Inquiry inquiry{1, 12};
  const double lead = inquiry.resolution(20 * std::numbers::sqrt2);
  Random random(2);
  int found = 0;
  for (int experiment = 0; experiment < 1000; ++experiment)
    found += inquiry.judge(simulated(inquiry, lead, normal, random)[0]).better();
  EXPECT_NEAR(found, 800, 50);
}

TEST(Inference, TheIntervalEndsWhereTheBayesFactorOfATTestIsTwenty) {
  const Leads leads{10, 20, std::nullopt, 30, 45, 0};
  const Finding finding = Inquiry{1, 8}.judge(leads);
  EXPECT_EQ(finding.seeds, 5);
  EXPECT_EQ(finding.elo.mean, 21);
  // Gönen and others' factor, for a prior variance of 4 on the effect. The squares add up to 1,220.
  const double t = (finding.elo.high - 21) / std::sqrt(1220.0 / 4 / 5);
  EXPECT_NEAR(std::pow((1 + t * t / 4) / (1 + t * t / 4 / 21), 2.5) / std::sqrt(21), 20, 1e-6);
  EXPECT_EQ((Inquiry{1, 8}.judge(Leads{10, 20}).elo.high), kEloLimit);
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

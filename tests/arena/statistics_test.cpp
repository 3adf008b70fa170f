#include <tbb/task_arena.h>

#include "arena/rating/chart.hpp"
#include "arena/rating/kept.hpp"
#include "arena/rating/ladder.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

/// Pairs between players a known distance apart. Openings favour one colour and games are often
/// drawn, neither of which the estimators are told.
std::vector<double> simulate(double elo, int pairs, Random& random) {
  const double score = score_of(elo);
  std::vector<double> sets(pairs);
  for (double& set : sets) {
    const double bias = (random.uniform() - 0.5) * std::min(score, 1 - score);
    for (const double mean : {score + bias, score - bias}) {
      const double draw = 1.2 * std::min(mean, 1 - mean);
      const double luck = random.uniform();
      set += luck < mean - draw / 2 ? 0.5 : luck < mean + draw / 2 ? 0.25 : 0;
    }
  }
  return sets;
}

void expect_coverage(int covered, int trials) {
  const double share = static_cast<double>(covered) / trials;
  std::cout << "coverage " << share << " of " << trials << "\n";
  EXPECT_THAT(share, testing::AllOf(testing::Ge(0.93), testing::Le(0.97)));
}

TEST(Statistics, LikelihoodRatiosAreAsPublished) {
  EXPECT_NEAR(log_likelihood_ratio({223, 9863, 21279, 10037, 246}, 0.5, 2.5), -3.07, 0.005);
  EXPECT_NEAR(log_likelihood_ratio({871, 26175, 55983, 26678, 821}, 0, 2), -4.98, 0.005);
}

TEST(Statistics, TheIntervalOfAMatchCoversTheTruth) {
  Random random(1);
  for (const auto& [elo, pairs] : {std::pair{0.0, 50}, {80.0, 150}, {-250.0, 150}}) {
    int covered = 0;
    for (int trial = 0; trial < 4000; ++trial) {
      const Estimate estimate = elo_of(mean_score(simulate(elo, pairs, random)), 2 * pairs, 2);
      covered += estimate.low <= elo && elo <= estimate.high ? 1 : 0;
    }
    expect_coverage(covered, 4000);
  }
}

TEST(Statistics, TheIntervalOfAShortMatchCoversTheTruthToo) {
  Random random(3);
  for (const int pairs : {5, 10, 15, 20, 30}) {
    for (const double elo : {0.0, 60.0, -150.0}) {
      int covered = 0;
      for (int trial = 0; trial < 6000; ++trial) {
        const Estimate score = mean_score(simulate(elo, pairs, random));
        covered += score.low <= score_of(elo) && score_of(elo) <= score.high ? 1 : 0;
      }
      std::cout << pairs << " pairs at " << elo << ": " << covered / 6000.0 << "\n";
      EXPECT_GT(covered / 6000.0, 0.94) << "which is 95% less 3.5 standard errors";
    }
  }
}

TEST(Statistics, StudentsQuantilesAreTheTables) {
  for (const auto& [freedom, t] : {std::pair{1, 12.706}, {9, 2.262}, {19, 2.093}, {500'000, 1.960}})
    EXPECT_NEAR(student_quantile(0.975, freedom), t, 1e-3);
}

TEST(Statistics, AllDrawsAndCleanSweepsGetHonestBounds) {
  const Estimate drawn = elo_of(mean_score(std::vector(50, 0.5)), 100, 2);
  EXPECT_EQ(drawn.mean, 0);
  EXPECT_NEAR(drawn.high, 24.8, 0.1);  // 1 - 0.025^(1/50) = 7.1% of pairs could have been won
  const Estimate swept = elo_of(mean_score(std::vector(50, 1.0)), 100, 2);
  EXPECT_NEAR(swept.low, 446.4, 0.1);
  EXPECT_GT(swept.mean, swept.low);
  EXPECT_LT(swept.mean, swept.high);
}

TEST(Statistics, WilsonsIntervalIsTheTextbooks) {
  const Estimate share = proportion(81, 263);
  EXPECT_NEAR(share.low, 0.2553, 1e-4);
  EXPECT_NEAR(share.high, 0.3662, 1e-4);
}

TEST(Ratings, AnEqualShareOfFourSeatsIsAnEqualRating) {
  Results results;
  results[{"a", "b"}].add(std::vector(100, 0.25));
  results[{"c", "b"}].add(std::vector(1000, 0.5));
  const RatingFit fit(results, 4, "b", 1500);
  EXPECT_NEAR(fit.elo("a").mean, 1500, 0.01);
  EXPECT_NEAR(fit.elo("c").mean, 1500 + 400 * std::log10(3.0), 0.1);
}

/// Returns the sets that its surveys played.
int expect_that_surveys_cover_the_truth(int batches_at_once) {
  const Ladder ladder = make_ladder(make_rules("checkers"));
  std::map<std::string, double> truth{{"early", 1250}, {"middle", 1600}, {"late", 1850}};
  const std::array rung_elos{-350, -150, 0, 180, 360, 530, 750, 850, 1120, 1320, 1500, 1720, 1870};
  EXPECT_EQ(ladder.rungs.size(), rung_elos.size());
  for (size_t rung = 0; rung < rung_elos.size(); ++rung)
    truth[ladder.rungs.at(rung).entrant.name] = rung_elos[rung];
  Random random(2);
  int sets = 0;
  const auto play = [&](const Pairing& pairing, int, int count) {
    sets += count;
    return simulate(truth[pairing.first] - truth[pairing.second], count, random);
  };
  const Survey survey{.play = play, .batches_at_once = batches_at_once};
  int covered = 0;
  int trials = 0;
  for (int run = 0; run < 150; ++run) {
    Results results;
    EXPECT_TRUE(tbb::task_arena(1).execute([&] {
      return survey_ladder(ladder, {"early", "middle", "late"}, survey, results);
    }));
    const RatingFit fit(results, 2, ladder.anchor, kAnchorElo);
    for (const auto& [name, elo] : truth) {
      if (name == ladder.anchor) continue;
      ++trials;
      covered += fit.elo(name).low <= elo && elo <= fit.elo(name).high ? 1 : 0;
      EXPECT_LE(fit.elo(name).high - fit.elo(name).mean, 45);
    }
  }
  expect_coverage(covered, trials);
  return sets;
}

TEST(Ratings, TheIntervalsOfALadderSurveyCoverTheTruthAndManyBatchesAtOnceWasteFewGames) {
  const int one_by_one = expect_that_surveys_cover_the_truth(1);
  EXPECT_LT(expect_that_surveys_cover_the_truth(15), 1.15 * one_by_one);
}

TEST(Ratings, TheIntervalsOfATournamentCoverTheTruthWithFewGamesAndManyPlayers) {
  Random random(4);
  for (const auto& [players, pairs, spread] : {std::tuple{30, 1, 300.0},
                                               {30, 1, 1200.0},
                                               {30, 1, 2000.0},
                                               {10, 5, 800.0},
                                               {4, 50, 400.0}}) {
    const auto truth = [&, count = players, range = spread](int player) {
      return range * (static_cast<double>(player) / (count - 1) - 0.5);
    };
    int covered = 0;
    const int tournaments = 6000 / players;
    for (int tournament = 0; tournament < tournaments; ++tournament) {
      Results results;
      for (int one = 0; one < players; ++one) {
        for (int other = 0; other < one; ++other) {
          results[{std::to_string(one), std::to_string(other)}].add(
              simulate(truth(one) - truth(other), pairs, random));
        }
      }
      const RatingFit fit(results, 2, "0", 0);
      for (int player = 0; player < players; ++player) {
        const Estimate elo = fit.elo_over_mean(std::to_string(player));
        covered += elo.low <= truth(player) && truth(player) <= elo.high ? 1 : 0;
      }
    }
    const double share = covered / 6000.0;
    std::cout << players << " players over " << spread << " Elo: " << share << "\n";
    EXPECT_THAT(share, testing::AllOf(testing::Gt(0.94), testing::Lt(0.99)));
  }
}

TEST(Ratings, CandidatesThatSweepEveryRungMeetEachOther) {
  const Ladder ladder{{{{"low", {}}, 1}, {{"anchor", {}}, 1}}, "anchor"};
  std::map<std::string, double> truth{{"low", 1400},    {"anchor", 1500}, {"first", 4000},
                                      {"second", 4200}, {"twin", 5500},   {"last", 5500}};
  const std::vector<std::string> candidates{"first", "second", "twin", "last"};
  Random random(5);
  int batches = 0;
  const Survey survey{.play = [&](const Pairing& pairing, int, int count) {
    ++batches;
    return simulate(truth[pairing.first] - truth[pairing.second], count, random);
  }};
  Results results;
  for (const std::string& candidate : candidates)
    results[{candidate, "anchor"}].add(std::vector(10, 1.0));
  EXPECT_FALSE(leader_of(candidates, RatingFit(results, 2, "anchor", kAnchorElo), survey.margin));

  ASSERT_TRUE(survey_ladder(ladder, candidates, survey, results));
  const RatingFit fit(results, 2, "anchor", kAnchorElo);
  EXPECT_NEAR(fit.lead({"second", "first"}).mean, 200, 70);
  EXPECT_THAT(fit.elo("first").low, testing::AllOf(testing::Gt(1500), testing::Lt(4000)));
  EXPECT_EQ(fit.elo("first").high, kEloLimit);
  Leader leader = leader_of(candidates, fit, survey.margin).value_or(Leader());
  leader.level_with.push_back(leader.name);
  EXPECT_THAT(leader.level_with, UnorderedElementsAre("twin", "last"));
  batches = 0;
  survey_ladder(ladder, candidates, survey, results);
  EXPECT_EQ(batches, 0);
}

TEST(Ratings, UpperRungsJoinUntilOneIsFarAboveEveryCandidate) {
  Ladder ladder{{{{"low", {}}, 1}, {{"anchor", {}}, 1}},
                "anchor",
                {{{"first", {}}, 1}, {{"second", {}}, 1}, {{"third", {}}, 1}}};
  std::map<std::string, double> truth{{"low", 1300},    {"anchor", 1500}, {"first", 1700},
                                      {"second", 2000}, {"third", 2200},  {"weak", 1050},
                                      {"strong", 1550}};
  Random random(3);
  const Survey survey{.play = [&](const Pairing& pairing, int, int count) {
    return simulate(truth[pairing.first] - truth[pairing.second], count, random);
  }};
  Results results;
  const auto rated = [&](const std::string& rung) {
    return RatingFit(results, 2, "anchor", kAnchorElo).rates(rung);
  };
  ASSERT_TRUE(survey_ladder(ladder, {"weak"}, survey, results));
  EXPECT_FALSE(rated("first"));
  ASSERT_TRUE(survey_ladder(ladder, {"weak", "strong"}, survey, results));
  EXPECT_TRUE(rated("second"));
  EXPECT_FALSE(rated("third"));
}

TEST(Ratings, ResultsReadBackAndDamageIsNamed) {
  const Scratch folder;
  Results results;
  results[{"a", "b"}].add(std::vector{0.25, 1.0});
  save_results(results, folder / "results");
  EXPECT_EQ(load_results(folder / "results").at({"a", "b"}).squares, 1.0625);
  EXPECT_ERROR(load_results(folder.write("torn", "{\"version\": 1, \"pai")), "damaged");
  EXPECT_ERROR(load_results(folder.write("newer", "{\"version\": 2}")), "upgrade");
}

TEST(Charts, NamesStayText) {
  const std::vector<Rating> ratings{{"=1+\"x\"", {1500, 1450, 1550}, 10, "<b>&", 3}};
  EXPECT_THAT(ratings_csv(ratings), HasSubstr("\"'=1+\"\"x\"\"\",\"<b>&\",3.0,1500.0"));
  EXPECT_THAT(ratings_svg(ratings, "title"),
              testing::AllOf(HasSubstr("&#60;b&#62;&#38;"), testing::Not(HasSubstr("<b>")),
                             testing::Not(HasSubstr("nan"))));
}

}  // namespace
}  // namespace kingmaker

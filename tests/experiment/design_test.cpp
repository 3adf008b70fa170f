#include "train/experiment/design.hpp"

#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

Design design_from(const std::string& toml, const std::vector<std::string>& varied = {},
                   const Assignments& flags = {}) {
  return make_design(parse_config_with_lists(toml, "mine.toml"), "/home", flags, varied);
}

std::vector<std::string> values_of(const Design& design, const std::string& key) {
  std::vector<std::string> values;
  values.reserve(design.arms.size());
  for (const Arm& arm : design.arms) values.push_back(key == "name" ? arm.name : arm.value(key));
  return values;
}

TEST(Design, ListedArmsAreCrossedWithVariedKeys) {
  const Design design = design_from(R"(
      # a comment
      learner.batch = 512
      [experiment]
      seeds = 5
      [vary]
      search.simulations = [32, 16]
      [[arm]]
      [[arm]]
      name = "old"
      program = "builds/old"
      learner.batch = 256)");
  EXPECT_EQ(design.seeds, 5);
  EXPECT_THAT(values_of(design, "name"),
              ElementsAre("search.simulations=32", "search.simulations=16",
                          "old search.simulations=32", "old search.simulations=16"));
  EXPECT_THAT(values_of(design, "learner.batch"), ElementsAre("512", "512", "256", "256"));
  EXPECT_THAT(values_of(design, "program"),
              ElementsAre("", "", "/home/builds/old", "/home/builds/old"));
  const Design again = design_from(design_text(design));
  EXPECT_EQ(first_difference(design, again), "");
  EXPECT_EQ(values_of(again, "name"), values_of(design, "name"));
}

TEST(Design, OnlyAVariedLengthMakesBudgetsUnequal) {
  const Assignments minute{{"run.time", "60", "--time"}};
  const Design configs = design_from("", {"config=checkers,checkers-hour"}, minute);
  EXPECT_THAT(values_of(configs, "run.time"), ElementsAre("1m", "1m"));
  EXPECT_NE(configs.arms[0].value("replay.megabytes") + configs.arms[0].value("network.width"),
            configs.arms[1].value("replay.megabytes") + configs.arms[1].value("network.width"));
  EXPECT_THAT(values_of(design_from("run.games = 9", {"run.time=30s,15"}), "run.time"),
              ElementsAre("30s", "15s"));
  EXPECT_THAT(values_of(design_from("run.games = 9", {"run.time=30s,15"}), "run.games"),
              ElementsAre("", ""));
}

TEST(Design, TheSavedConfigOfARunServesAsTheBase) {
  Settings settings;
  settings.games = 600;
  settings.seed = 7;
  const Design design = design_from(config_text(settings, true), {"learner.reuse=2,3"});
  EXPECT_THAT(values_of(design, "run.games"), ElementsAre("600", "600"));
  EXPECT_EQ(design.first_seed, 7);
}

TEST(Design, IdenticalArmsHaveTheirOwnNames) {
  EXPECT_THAT(values_of(design_from("", {"learner.reuse=3,3"}), "name"),
              ElementsAre("learner.reuse=3", "learner.reuse=3 (2)"));
}

TEST(Design, ASpellingIsNoDifferenceAndAValueIs) {
  const Design kept = design_from("run.time = 30", {"learner.rate=0.001,0.002"});
  EXPECT_EQ(
      first_difference(kept, design_from("experiment.seeds = 99", {"learner.rate = 1e-3, 2e-3"})),
      "");
  EXPECT_EQ(first_difference(kept, design_from("", {"learner.rate=0.001,0.004"})),
            "arm 2's learner.rate is 0.002, not 0.004");
}

TEST(Design, AMistakeIsNamedWithItsLine) {
  EXPECT_ERROR(design_from("\nlearner.rate = [1, 2]"),
               "line 2: learner.rate is a list; to try each");
  EXPECT_ERROR(design_from("[vary]\nlearner.rate = 1"), "line 2: vary.learner.rate must be a list");
  EXPECT_ERROR(design_from("[arm]\nname = 'a'"), "[[arm]]");
  EXPECT_ERROR(design_from("[experiment]\nseed = 3"), "no option 'seed'");
  EXPECT_ERROR(design_from("", {"learner.rate=1"}), "needs two arms");
  EXPECT_ERROR(design_from("", {"run.seed=1,2"}), "--seeds");
  EXPECT_ERROR(design_from("", {"a=1,2,3,4,5", "b=1,2,3,4,5", "c=1,2,3"}), "limit of 64 arms");
  EXPECT_THROW(design_from("version = 2"), NewerFormat);
}

}  // namespace
}  // namespace kingmaker

#include "train/config.hpp"

#include "tests/support/fixtures.hpp"
#include "train/plan.hpp"

namespace kingmaker {
namespace {

Settings settings_of(std::string_view toml) {
  Settings settings;
  apply_assignments(parse_config(toml, "my.toml"), settings);
  return settings;
}

TEST(Config, AnUnknownKeyNamesItsLineAndTheNearestKey) {
  EXPECT_ERROR(settings_of("[learner]\n\nrat = 0.1"),
               "my.toml line 3: unknown key 'learner.rat'; the nearest is 'learner.rate'");
  EXPECT_ERROR(settings_of("width = 64"), "the nearest is 'network.width'");
}

TEST(Config, ABadValueNamesItsLineAndWhatIsAllowed) {
  EXPECT_ERROR(settings_of("learner.batch = 1.5"),
               "line 1: learner.batch must be a whole number from 8");
  EXPECT_ERROR(settings_of("learner.rate = nan"), "must be a number");
  EXPECT_ERROR(settings_of("selfplay.evaluator = 'gpu'"), "native or torch");
  EXPECT_ERROR(settings_of("\nrun.time = 5m"), "my.toml line 2");
  EXPECT_ERROR(settings_of("a = 1\nversion = 2"), "format version 2");
}

TEST(Config, SavedSettingsReadBackExactly) {
  const Settings settings = settings_of(
      "game = 'kalah'\nrules.stones = 5\nrun.time = '90s'\nlearner.rate = 0.00123456789");
  EXPECT_EQ(settings.seconds, 90);
  const Settings again = settings_of(config_text(settings, /*comments=*/true));
  EXPECT_EQ(again.learner.rate, 0.00123456789);
  EXPECT_EQ(again.rules.at("stones"), "5");
  EXPECT_EQ(config_text(again, false), config_text(settings, false));
}

TEST(Config, ResumingNamesEverySettingThatCannotChange) {
  EXPECT_NO_THROW(require_resumable({}, settings_of("learner.rate = 0.1\nrun.threads = 7")));
  EXPECT_ERROR(require_resumable({}, settings_of("run.seed = 9\nnetwork.hidden = 8")),
               "run.seed is 1, not 9 and its network.hidden is 32, not 8");
}

TEST(Config, EveryPresetIsValid) {
  int presets = 0;
  for (const auto& entry : std::filesystem::directory_iterator(SOURCE_DIR "/configs")) {
    const Settings settings = settings_of(contents(entry.path()));
    EXPECT_THAT(entry.path().stem().string(),
                testing::StartsWith(make_rules(settings.game, settings.rules)->info().label()));
    ++presets;
  }
  EXPECT_GE(presets, game_names().size());
}

TEST(Config, TheReferencePageListsEverySetting) {
  EXPECT_THAT(contents(SOURCE_DIR "/docs/settings.md"), HasSubstr(settings_table()));
}

TEST(Plan, TheRateWarmsUpHoldsAndFallsOverTheSecondHalf) {
  const Plan plan{{false, 100}};
  EXPECT_DOUBLE_EQ(plan.rate_factor({.steps = 9, .seconds = 1}), 0.1);
  EXPECT_DOUBLE_EQ(plan.rate_factor({.steps = 900, .seconds = 50}), 1);
  EXPECT_DOUBLE_EQ(plan.rate_factor({.steps = 900, .seconds = 75}), 0.5);
}

TEST(Plan, ALengthFinishesReplansOrExtendsARun) {
  const Plan plan{{false, 100}};
  const Totals interrupted{.steps = 900, .seconds = 75};
  EXPECT_EQ(plan.revised({false, 100}, interrupted).left(interrupted), 25);
  EXPECT_EQ(plan.revised({false, 60}, interrupted).left(interrupted), 60);
  EXPECT_DOUBLE_EQ(plan.revised({false, 60}, interrupted).rate_factor(interrupted), 0.5);
  const Totals finished{.steps = 900, .seconds = 101};
  EXPECT_EQ(plan.revised({false, 100}, finished).left(finished), 100);
  EXPECT_DOUBLE_EQ(plan.revised({false, 100}, finished).rate_factor(finished), 0.01);
}

}  // namespace
}  // namespace kingmaker

// The files in measuring-v1/ are what users have stored. Never rewrite them.
#include "arena/tuning/tuning.hpp"
#include "tests/support/fixtures.hpp"
#include "train/experiment/experiment.hpp"

namespace kingmaker {
namespace {

TEST(MeasuringVersion1, AnExperimentOpensWithItsTrials) {
  const ExperimentFolder folder(SOURCE_DIR "/tests/formats/measuring-v1/experiment");
  const Design design = folder.load_design().value_or(Design());
  ASSERT_EQ(design.arms.size(), 2);
  EXPECT_EQ(design.arms[1].value("run.time"), "15s");
  EXPECT_EQ(design.first_seed, 101);
  Schedule schedule(folder, design);
  schedule.refresh();
  EXPECT_EQ(schedule.trials().size(), 5);
  EXPECT_NEAR(finding_for(design, schedule.trials(), 1).elo.mean, (-110.95 + -55.97) / 2, 0.01);
}

TEST(MeasuringVersion1, ATuningOpensAndALaterOneIsRefused) {
  const std::string text = contents(SOURCE_DIR "/tests/formats/measuring-v1/tuning.json");
  const Scratch folder;
  TuningState state{
      "checkers 8e41c5a5 "
      "cut_margin=40,cut_margin_per_ply=40,reduction=0.2,reduction_per_ply=0.02,tablebase=off,time="
      "0.5ms: cut_margin cut_margin_per_ply reduction reduction_per_ply",
      {std::vector<SpsaAxis>(4, {-9, 9, 0})}};
  load_tuning(folder.write("tuning.json", text), state);
  EXPECT_EQ(state.spsa.steps, 6529);
  EXPECT_NEAR(state.spsa.axes[2].mean, 3.3534, 1e-4);
  std::string newer = text;
  newer.replace(newer.find("\"version\":1"), 11, "\"version\":9");
  EXPECT_THROW(load_tuning(folder.write("tuning.json", newer), state), NewerFormat);
}

}  // namespace
}  // namespace kingmaker

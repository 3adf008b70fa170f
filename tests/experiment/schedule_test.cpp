#include "train/experiment/experiment.hpp"

#include <cmath>

#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

class Scheduling : public testing::Test {
 protected:
  /// Does all the tasks, with an arm's runs `leads` Elo ahead and gaining 100 with each doubling.
  /// Returns the arms in the order of their training.
  std::string work_through(Schedule& schedule, const std::vector<double>& leads) const {
    std::string order;
    for (schedule.refresh(); auto task = schedule.claim(); schedule.refresh()) {
      const auto [arm, seed] = task->id;
      Trial trial{{.positions = 1000, .seconds = 8}, "build"};
      const double lead =
          (arm == TrialId::kHalved ? -100 : leads[arm]) + (arm == 0 ? 0 : seed % 2 * 10 - 5);
      if (task->trained)
        trial.measurements = {{2, 2, lead - 450, 10}, {1, 4, lead - 250, 10}, {0, 8, lead, 50}};
      if (!task->trained) order += arm == TrialId::kHalved ? "h" : std::to_string(arm);
      folder.save(task->id, trial);
    }
    return order;
  }

  Scratch scratch;
  ExperimentFolder folder{scratch / "experiment"};
  Design design =
      folder.enrol(make_design({{"experiment.seeds", "6", ""}}, "", {}, {"learner.reuse=1,2,=3"}));
};

TEST_F(Scheduling, ArmsTakeTurnsToGoFirstAndOneThatIsBehindStops) {
  Schedule schedule(folder, design);
  EXPECT_EQ(work_through(schedule, {0, 100, -100}), "012h120h201h012h1001");
  EXPECT_TRUE(schedule.remaining().empty());

  ExperimentReport report{.game = "checkers", .play = "", .folder = folder.root()};
  summarise(design, schedule.trials(), report);
  EXPECT_EQ(report.arms[1].verdict(), "better");
  EXPECT_EQ(report.arms[1].finding.seeds, 6);
  EXPECT_EQ(report.arms[2].verdict(), "worse");
  EXPECT_EQ(report.arms[2].finding.seeds, 4);
  EXPECT_NEAR(report.arms[1].worth.value_or(Estimate()).mean, 2, 1e-9);
  EXPECT_NEAR(report.arms[2].worth.value_or(Estimate()).mean, 0.5, 1e-9);
  write_results(report, design, schedule.trials());
  EXPECT_THAT(contents(folder.results(".csv")),
              HasSubstr("\"learner.reuse=2\",6,300,8.0,1000,100.0,"));
  EXPECT_THAT(contents(folder.results(".svg")), HasSubstr("learner.reuse==3, 4 seeds"));
}

TEST_F(Scheduling, NoTwoWorkersHaveOneTaskAndADeadOnesIsTakenUp) {
  Schedule one(folder, design);
  Schedule other(folder, design);
  auto held = one.claim();
  ASSERT_TRUE(held);
  // Without the first arm's run, the others of its seed cannot be rated.
  EXPECT_EQ(work_through(other, {0, 0, 0}).size(), 21);
  EXPECT_EQ(other.remaining().size(), 4);
  held.reset();
  EXPECT_EQ(work_through(other, {0, 0, 0}), "0");
  EXPECT_FALSE(one.claim());
}

TEST_F(Scheduling, SeedsCanBeAddedAndNothingElseChanged) {
  Schedule schedule(folder, design);
  work_through(schedule, {0, 0, 0});
  design.seeds = 7;
  folder.enrol(design);
  EXPECT_EQ(work_through(schedule, {0, 0, 0}), "012");
  design.seeds = 2;
  EXPECT_EQ(folder.enrol(design).seeds, 7);
  design.first_seed = 2;
  EXPECT_ERROR(folder.enrol(design), "first seed is 1, not 2");
  EXPECT_ERROR(ExperimentFolder(scratch.path()).enrol(design), "holds other files");
}

}  // namespace
}  // namespace kingmaker

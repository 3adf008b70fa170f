// The commands that measure a change: experiment, tune, solve, and what eval takes from them.
#include "nn/model.hpp"
#include "tests/support/command_line.hpp"

namespace kingmaker {
namespace {

TEST_F(CommandLine, ProcessesShareAnExperimentThatSurvivesAKillAndTakesMoreSeeds) {
  // Another build, which notes each run that it starts, and kills the experiment at the second.
  folder.write("other", R"sh(#!/bin/sh
      if [ "$3" = --out ]; then
        basename "$4" >>started
        if [ "$(wc -l <started)" = 2 ]; then kill -KILL $PPID; exit; fi
      fi
      exec kingmaker "$@")sh");
  folder.write("mine.toml", R"(
      run.games = 16
      learner.batch = 64
      program = "other"  # beside this file
      [experiment]
      seeds = 2
      play = "nodes=20"
      [vary]
      search.simulations = [4, 2])");
  const Run shared = shell(R"(
      chmod +x other
      kingmaker experiment mine.toml --out e --threads 1
      kingmaker experiment mine.toml --out e --threads 1 >first &
      kingmaker experiment --out e --seeds 3 --threads 1 --json
      wait $!)");
  ASSERT_EQ(shared.status, 0) << shared.err;
  const std::string started = contents(folder / "started");
  EXPECT_THAT(words(started),
              UnorderedElementsAre("arm-1-seed-1", "arm-1-seed-2", "arm-1-seed-3", "arm-2-seed-1",
                                   "arm-2-seed-1", "arm-2-seed-2", "arm-2-seed-3", "halved-seed-1",
                                   "halved-seed-2", "halved-seed-3"));
  const json report = json::parse(shared.out);
  const json& arm = report["arms"][1];
  EXPECT_EQ(report["finished"], true);
  EXPECT_EQ(arm["name"], "search.simulations=2");
  EXPECT_EQ(arm["seeds"], 3);
  EXPECT_LE(arm["elo_low"], arm["elo"]);
  EXPECT_GE(arm["games"], 3 * 8);
  EXPECT_EQ(json::parse(contents(folder / "e/results.json")), report);
  const Model model = load_model(folder / "e/runs/arm-2-seed-3/model.safetensors");
  EXPECT_EQ(model.seed, 3);
  EXPECT_THAT(model.config,
              testing::AllOf(HasSubstr("simulations = 2\n"), HasSubstr("clock = \"cpu\""),
                             HasSubstr("threads = 1\n")));
  EXPECT_THAT(run("experiment --out e --games 17").err, HasSubstr("run.games is 16, not 17"));
  EXPECT_EQ(json_of("experiment --out e --seeds 5 --plan")["trials_left"], 5);
}

TEST_F(CommandLine, AnExperimentIsCheckedBeforeAnythingIsWrittenAndAFailedArmIsNamed) {
  for (const auto& [arguments, cause] : std::map<std::string, std::string>{
           {"--vary lerner.rate=1,2", "the nearest is 'learner.rate'"},
           {"--vary learner.batch=64,1", "learner.batch must be"},
           {"--vary game=kalah,checkers", "have to play each other"},
           {"--vary program=this,/bin/true", "no build of Kingmaker"},
           {"--vary learner.reuse=1,2 --play nods=3", "no option 'nods'"}}) {
    const Run refused = run("experiment --out e " + arguments);
    EXPECT_EQ(refused.status, 2) << arguments;
    EXPECT_THAT(refused.err, HasSubstr(cause));
  }
  EXPECT_THAT(run("experiment --out e --vary learner.reuse=1,2 --threads 2 --plan").out,
              HasSubstr("21 runs to go, 2 at a time. That takes about "));
  EXPECT_FALSE(exists(folder / "e"));
  folder.write("broken",
               "#!/bin/sh\nkingmaker train --list-settings\n[ $# = 2 ] || { echo 'error: no luck' "
               ">&2; exit 1; }\n");
  const Run failed = shell(
      "chmod +x broken; kingmaker experiment --out e --vary program=this,broken --games 1 --game "
      "kalah --threads 1");
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.err, HasSubstr("the arm program=broken has failed: no luck"));
  EXPECT_THAT(failed.out, HasSubstr("failed"));
}

TEST_F(CommandLine, ATuningIsResumedAndStoredWithTheModel) {
  const std::string tune =
      "tune shipped,sims=8,exploration=2 --game connect-four --parameters temperature --sprt "
      "-900,-800 ";
  const Run stopped = interrupt(tune + "--time 1h --out tuning.json --json", "tuning.json");
  EXPECT_EQ(json::parse(stopped.out)["finished"], false);
  const json first = json_of(tune + "--time 1s --out tuning.json");
  const json second = json_of(tune + "--time 1s --out tuning.json --save tuned.safetensors");
  EXPECT_GT(second["games"], first["games"]);
  const Model tuned = load_model(folder / "tuned.safetensors");
  EXPECT_EQ(tuned.search.at("exploration"), "2");
  EXPECT_EQ(std::stod(tuned.search.at("temperature")), second["parameters"]["temperature"]);

  folder.write("notes", "mine");
  EXPECT_THAT(run(tune + "--save notes").err, HasSubstr("something other than these weights"));
  EXPECT_THAT(run(tune + "--out notes").err, HasSubstr("no kingmaker-tuning file"));
  EXPECT_EQ(contents(folder / "notes"), "mine");
  EXPECT_THAT(run("tune shipped --out tuning.json").err, HasSubstr("another player"));
  EXPECT_THAT(run("tune shipped --parameters temperature").err,
              HasSubstr("search=alphabeta has no parameter"));
  EXPECT_THAT(run("tune baseline").err, HasSubstr("only a network"));
}

TEST_F(CommandLine, SolveAndEvalCountErrorsAndEvalTakesAnOpponent) {
  // The mover wins at once in the first two, but the second has a wrong answer.
  folder.write("problems.csv", "set,moves,best\nright,121212,1\nwrong,121212,7\nright,12121,1\n");
  const json solved = json_of("solve problems.csv --game connect-four --player baseline,depth=4");
  EXPECT_EQ(solved["positions"], 3);
  EXPECT_EQ(solved["errors"], 1);
  EXPECT_EQ(solved["sets"]["right"]["errors"], 0);
  EXPECT_EQ(solved["sets"]["wrong"]["positions"], 1);
  EXPECT_EQ(solved["missed"][0]["line"], 3);

  save_model(untrained_model(make_rules("connect-four")->info(), {}, 1),
             folder / "new.safetensors");
  const json rated =
      json_of("eval new.safetensors --margin 1000 --against greedy --problems problems.csv");
  EXPECT_NEAR(rated["ratings"][0]["error_rate"], 1.0 / 3, 1e-9);
  EXPECT_EQ(rated["ratings"][0]["share_predicted"], true);
  EXPECT_EQ(rated["ratings"].back()["name"], "greedy");
  EXPECT_GE(rated["ratings"].back()["games"], 20);
  EXPECT_THAT(contents(folder / rated["errors_svg"].get<std::string>()), HasSubstr("% errors"));
}

}  // namespace
}  // namespace kingmaker

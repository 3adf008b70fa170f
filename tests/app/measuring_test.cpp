// The commands that measure a change: experiment, tune, solve, and what eval takes from them.
#include "nn/model.hpp"
#include "players/models.hpp"
#include "records/pdn/pdn_file.hpp"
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

TEST_F(CommandLine, AnExperimentKeepsTheModelThatItStartedWithAndRefusesChangedSamples) {
  const std::string brief = " --set learner.batch=64 --set search.simulations=2 --threads 1";
  const std::string experiment =
      "experiment --seeds 2 --play search=policy --vary learner.reuse=1,2";
  json_of("train --game kalah --games 50 --set probe.share=0 --out r" + brief);
  const Model first = load_model(folder / "r/model.safetensors");
  json_of(experiment + " --set init=r --games 10 --out e" + brief);
  json_of("train --games 50 --out r");
  json_of("experiment --out e --seeds 3");
  std::filesystem::remove_all(folder / "r");
  json_of("experiment --out e --seeds 4");
  for (const char* seed : {"1", "3", "4"}) {
    EXPECT_THAT(contents(folder / fmt::format("e/runs/arm-2-seed-{}/config.toml", seed)),
                HasSubstr(fmt::format("inherited_positions = {}\n", first.trained.positions)));
  }

  json_of("selfplay shipped --game kalah --games 20 --out s");
  json_of(experiment + " --set learner.data=s --time 0.1s --out d" + brief);
  json_of("selfplay shipped --game kalah --games 20 --out s");
  const Run refused = run("experiment --out d --seeds 3");
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("has changed since the experiment began"));
}

TEST_F(CommandLine, AnExperimentShowsAChangeThatOnlySpoilsEndings) {
  // Both builds call every position level. One looks only a ply ahead once 50 have been played.
  for (const auto& [name, depth] : {std::pair{"sound", 4}, {"spoiled", 1}}) {
    folder.write(name, fmt::format(R"sh(#!/bin/sh
        [ "$1" = hub ] || exec kingmaker "$@"
        plies=0
        while read -r line; do
          case $line in pos*) plies=$(set -- $line; echo $#) ;; level*) [ $plies -lt 50 ] || line="level depth={}" ;; esac
          echo "$line"
        done | kingmaker hub baseline | sed -u 's/score=[^ ]*/score=0/')sh",
                                   depth));
  }
  const Run result = shell(
      "chmod +x sound spoiled; kingmaker experiment --vary program=sound,spoiled --games 8 --seeds "
      "4 "
      "--set learner.batch=64 --set search.simulations=2 --play depth=4 --out e --json");
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_LT(json::parse(result.out)["arms"][1]["elo"], -100);
}

TEST_F(CommandLine, ATuningReplacesStoredValuesOnlyWithBetterOnesAndKeepsASecondOut) {
  Model model = shipped_model(make_rules("connect-four")->info());
  model.search = {{"temperature", "1.5"}};
  save_model(model, folder / "m.safetensors");
  const std::string tune = "tune m.safetensors,sims=30 --save m.safetensors --parameters ";
  const std::string before = contents(folder / "m.safetensors");
  // This test accepts any values that are not far worse.
  const json level = json_of(tune + "first_play_reduction --time 1s --sprt -900,-800");
  EXPECT_EQ(contents(folder / "m.safetensors") == before, level["check"]["elo_low"] <= 0);
  EXPECT_TRUE(
      json_of("tune m.safetensors,sims=30,exploration=100,temperature=100 --save m.safetensors "
              "--parameters first_play_reduction --time 1s")["model"]
          .is_null());

  model.search = {{"exploration", "100"}, {"temperature", "100"}};
  save_model(model, folder / "m.safetensors");
  json_of(
      "tune m.safetensors,sims=30,exploration=1,temperature=2 --save m.safetensors "
      "--parameters first_play_reduction --time 4s --sprt 0,100");
  EXPECT_EQ(load_model(folder / "m.safetensors").search.at("exploration"), "1");

  const Run second = shell(R"(
      kingmaker tune m.safetensors,sims=8 --time 1h --out t.json >/dev/null 2>&1 &
      until [ -e t.json ]; do sleep 0.02; done
      kingmaker tune m.safetensors,sims=8 --time 1s --out t.json
      status=$?; kill $!; wait; exit $status)");
  EXPECT_EQ(second.status, 1);
  EXPECT_THAT(second.err, HasSubstr("another tuning is using t.json"));
}

TEST_F(CommandLine, ThePairsOfATournamentHaveDifferentOpenings) {
  json_of(
      "tournament random greedy baseline,depth=1 baseline,depth=2 rollout,sims=2 --games 2 --pdn "
      "g.pdn");
  std::map<std::vector<int>, int> games_from;
  PdnFile file(folder / "g.pdn", make_rules("checkers"), Replayer::kAnyGame, "");
  while (const auto game = file.next()) {
    const std::vector<int>& moves = game->replay.board->history();
    ++games_from[{moves.begin(), moves.begin() + 3}];
  }
  EXPECT_EQ(games_from.size(), 10);
}

TEST_F(CommandLine, TheTrainingScoreMovesOnFromAnOpponentThatLosesEveryGame) {
  const std::string settings =
      " --set probe.share=0.5 --set probe.depth=1 --set probe.simulations=200";
  const json first =
      json_of("train --init shipped --game connect-four --games 12000 --out r" + settings);
  const int64_t steps = load_model(folder / "r/opponent.safetensors").trained.steps;
  EXPECT_EQ(first["score_opponent_steps"], steps);
  EXPECT_LT(first["score"], 0.9);
  EXPECT_THAT(run("train --out r --games 500").out, HasSubstr("against its own network of step"));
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

// The program as a user runs it.
#include "tests/support/command_line.hpp"

#include "io/host.hpp"
#include "nn/model.hpp"
#include "train/config.hpp"

namespace kingmaker {
namespace {

TEST_F(CommandLine, TheStagesRunAlone) {
  const json first = json_of("selfplay shipped --game kalah --games 40 --out samples");
  const json second = json_of("selfplay shipped --game kalah --games 40 --out samples");
  const int positions = first["positions"].get<int>() + second["positions"].get<int>();
  EXPECT_NE(contents(folder / "samples/samples-00000001.zst"),
            contents(folder / "samples/samples-00000002.zst"));
  EXPECT_THAT(run("selfplay shipped --games 1 --out samples").err, HasSubstr("samples of kalah"));

  const json learned = json_of("train --data samples --time 0.2s --set probe.share=0");
  EXPECT_EQ(learned["games"], 0);
  EXPECT_EQ(learned["positions"], positions);
  EXPECT_GT(json_of("train --out runs/kalah --time 0.1s")["steps"], learned["steps"]);
  std::filesystem::rename(folder / "samples", folder / "moved");
  EXPECT_THAT(run("train --out runs/kalah --time 0.1s").err, HasSubstr("with --data"));
  json_of("train --out runs/kalah --time 0.1s --data moved");
  EXPECT_EQ(json_of("train --out runs/kalah --time 0.1s")["positions"], positions);
  std::filesystem::rename(folder / "moved", folder / "samples");
  EXPECT_THAT(run("train --data samples --games 5 --out other").err, HasSubstr("give it a time"));

  // AdamW moves no weight by much more than the rate.
  json_of(
      "train --init runs/kalah --games 1 --set probe.share=0 --set learner.rate=1e-7 --out next");
  EXPECT_THAT(load_model(folder / "next/model.safetensors").values("value.weight"),
              testing::Pointwise(
                  testing::FloatNear(1e-6F),
                  load_model(folder / "runs/kalah/model.safetensors").values("value.weight")));
  EXPECT_THAT(run("train --init runs/kalah --out next").err, HasSubstr("starts a new run"));
  json_of(
      "train --init runs/kalah --set network.width=64 --games 1 --set probe.share=0 --out narrow");
  EXPECT_EQ(load_model(folder / "narrow/model.safetensors").architecture.width, 64);
  EXPECT_EQ(json_of("export samples --out s.npz --positions 100")["positions"], 100);
  EXPECT_EQ(run("export next --out next/model.safetensors").status, 2);
}

TEST_F(CommandLine, EveryCommandThatTakesAModelTakesAResidualOne) {
  for (const std::string game : {"--game chinese-checkers --players 4", "--game checkers"}) {
    std::filesystem::remove_all(folder / "r");
    json_of(
        "train --out r --games 12 " + game +
        " --set network.kind=resnet --set network.blocks=1 --set network.channels=4"
        " --set search.simulations=2 --set selfplay.max_moves=10 --set selfplay.round_games=4"
        " --set selfplay.games_in_flight=2 --set learner.batch=32 --set probe.share=0 --threads 1");
    json_of("analyze --player r,sims=8", {"move"});
    json_of("export r --out r.onnx", {"bytes"});
  }
  json_of("match r,nodes=20 r,search=policy --games 2", {"score"});
  json_of("selfplay r --games 2 --out s", {"positions"});
  EXPECT_THAT(shell("mkfifo to; kingmaker hub r,nodes=10 <to | { exec 3>to; printf 'init\\ngo "
                    "think\\n' >&3; sed /^done/q; }")
                  .out,
              testing::ContainsRegex("nodes=1[0-9] .*\ndone move=(9|1[0-2])-1[3-6]"));
  EXPECT_THAT(run("play r,nodes=10", "11-15\nquit\n").out, HasSubstr("White plays"));
  EXPECT_THAT(run("analyze --player r,evaluator=native").err, HasSubstr("only on LibTorch"));
  EXPECT_THAT(run("train --game kalah --set network.kind=resnet").err, HasSubstr("on a grid"));
}

TEST_F(CommandLine, AMissingDeviceIsNamedBeforeAnythingIsWritten) {
  const Run missing = run("train --device cuda:99");
  EXPECT_EQ(missing.status, 1);
  EXPECT_THAT(missing.err, HasSubstr("cuda:99 is missing"));
  EXPECT_EQ(run("train --device tpu").status, 2);
  EXPECT_FALSE(std::filesystem::exists(folder / "runs"));
}

TEST_F(CommandLine, ThreadsBeyondTheCoresChangeNoRecipe) {
  const auto recipe = [&](int threads) {
    json_of(fmt::format("train --threads {0} --out {0} --games 1 --set probe.share=0", threads));
    Settings settings;
    apply_assignments(read_config(folder / std::to_string(threads) / "config.toml"), settings);
    settings.threads = 0;
    return config_text(settings, false);
  };
  EXPECT_EQ(recipe(4 * usable_cores()), recipe(usable_cores()));
}

TEST_F(CommandLine, EveryCommandHasHelpWithExamples) {
  for (const char* command :
       {"train",   "eval",     "match",  "tournament", "play",       "serve",
        "analyze", "moves",    "perft",  "pdn",        "hub",        "tablebase",
        "bench",   "selfplay", "export", "check-game", "completion", "experiment",
        "tune",    "solve",    "site",   "book",       "problems",   "balance"}) {
    const Run help = run(fmt::format("{} --help", command));
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.out, HasSubstr(fmt::format("kingmaker {} ", command)));
    EXPECT_THAT(help.out, HasSubstr("Examples"));
  }
}

TEST_F(CommandLine, BadInputGetsOneLineAndTheRightStatus) {
  folder.write("short.safetensors",
               contents(SOURCE_DIR "/models/kalah.safetensors").substr(0, 5000));
  folder.write("kalah.safetensors", contents(SOURCE_DIR "/models/kalah.safetensors"));
  const std::vector<std::tuple<std::string, int, std::string>> cases{
      {"trian", 2, "nearest is 'train'"},
      {"perft 3 --speed", 2, "--speed"},
      {"perft 3 --game chess", 2, "unknown game"},
      {"moves --fen B:W40:B1", 1, "not a square"},
      {"moves 11-14", 1, "legal moves are"},
      {"train --set lerner.rate=1", 2, "learner.rate"},
      {"train --time soon", 2, "run.time: 'soon' is not a duration"},
      {"train absent.toml", 1, "No such file"},
      {"match random", 2, "2 seats"},
      {"match random baseline,sims=3", 2, "no option 'sims'"},
      {"match random short.safetensors", 1, "cut short"},
      {"match random kalah.safetensors --game checkers", 1, "is for kalah"},
      {"match random kalah.safetensors --rules stones=5", 1, "stones=5"},
      {"match random shipped,search=alphabeta --game chinese-checkers --players 3", 2,
       "search=mcts"},
      {"hub baseline --game kalah", 2, "does not apply"},
      {"export shipped --bits 7 --out m.safetensors", 2, "--bits needs --compact"},
      {"export shipped --compact --bits 9 --out m.safetensors", 2, "--bits"},
      {"export shipped --compact --out m.onnx", 2, "--compact is for a model in .safetensors"},
      {"eval .", 1, "not a run folder"}};
  for (const auto& [arguments, status, cause] : cases) {
    const Run result = run(arguments);
    EXPECT_EQ(result.status, status) << arguments;
    EXPECT_THAT(result.err, HasSubstr(cause));
    EXPECT_EQ(std::ranges::count(result.err, '\n'), 1) << result.err;
  }
  EXPECT_FALSE(exists(folder / "runs"));
}

TEST_F(CommandLine, MovesPerftAnalyzeAndTablebaseAnswerInJson) {
  EXPECT_EQ(json_of("moves --fen W:W18:B6,14"),
            json::parse(R"({"fen": "W:W18:B6,14", "saved_fen": "W:W18:B6,14",
                            "moves": ["18x9x2"], "result": "*"})"));
  EXPECT_EQ(json_of("moves --fen W:W18:B6,14 18x2")["result"], "0-1");
  EXPECT_EQ(json_of("perft 3 --game kalah", {"seconds"})["leaves"], 185);
  EXPECT_EQ(
      json_of("analyze --fen W:WK19,K23:B12,K28", {"move", "draw", "loss", "nodes", "line"})["win"],
      1);
  EXPECT_EQ(
      json_of("analyze --game chinese-checkers --players 6 --player shipped,sims=50")["seat_wins"]
          .size(),
      6);
  EXPECT_EQ(json_of("tablebase probe --fen B:WK26,K27:B21,K25")["value"], "loss");
}

TEST_F(CommandLine, ARunIsTrainedExtendedAndRatedAndItsGamesAreNotPlayedTwice) {
  const std::string train = "train --game kalah --rules stones=3 --set probe.share=0";
  EXPECT_EQ(json_of(train + " --games 600", {"positions", "steps", "seconds"})["model"],
            "runs/kalah-3-stones/model.safetensors");
  EXPECT_THAT(run(train).out, testing::AllOf(HasSubstr("already finished"), HasSubstr("--time")));
  EXPECT_EQ(json_of("train --out runs/kalah-3-stones --games 400")["games"], 1000);
  const json first = json_of("eval runs/kalah-3-stones --margin 200", {"best"});
  EXPECT_GT(first["games_played"], 0);
  EXPECT_LT(first["ratings"][0]["elo_low"], first["ratings"][0]["elo_high"]);
  const json second = json_of("eval runs/kalah-3-stones --margin 200");
  EXPECT_EQ(second["games_played"], 0);
  EXPECT_EQ(second["ratings"], first["ratings"]);
  EXPECT_THAT(contents(folder / "runs/kalah-3-stones/ratings/ratings.svg"), HasSubstr("<polygon"));
}

TEST_F(CommandLine, EvalTakesShippedAFolderOfRunsAndARunThatItCannotWriteTo) {
  for (const char* run : {"a --game kalah", "b"})
    json_of(fmt::format("train --games 1 --set probe.share=0 --out runs/{}", run));
  EXPECT_THAT(run("eval runs").err, HasSubstr("runs/b: the model is for checkers"));
  const json both = json_of("eval runs shipped --game kalah --margin 1000");
  EXPECT_EQ(both["best"], "shipped");
  EXPECT_THAT(both["ratings"][0]["name"], HasSubstr("runs/a/checkpoints"));

  // Root may write anywhere, unless it gives that up.
  const Run locked = shell(R"(
    chmod -R a-w runs/a
    if ((EUID == 0)); then limited=(setpriv --bounding-set=-dac_override); fi
    "${limited[@]}" kingmaker eval runs/a --margin 1000 --json
    chmod -R u+w runs/a)");
  EXPECT_EQ(json::parse(locked.out)["csv"], "./a-ratings.csv") << locked.err;
  EXPECT_TRUE(exists(folder / "a-ratings.svg"));
}

TEST_F(CommandLine, EvalNamesNoBestCheckpointThatIsGone) {
  json_of("train --games 1 --set probe.share=0 --game kalah --out r");
  std::filesystem::copy(SOURCE_DIR "/models/kalah.safetensors",
                        folder / "r/checkpoints/step-9.safetensors");
  // The folder of --out is made once the checkpoints are loaded.
  const Run result = shell(R"(
    kingmaker eval r --margin 200 --out plots --json &
    until [ -d plots ]; do sleep 0.01; done
    rm r/checkpoints/step-9.safetensors
    wait)");
  EXPECT_THAT(result.out, HasSubstr("step-9"));
  EXPECT_TRUE(exists(folder / json::parse(result.out)["best"].get<std::string>()));
}

TEST_F(CommandLine, AJobOfOneRankTrainsAlone) {
  const Run alone = shell("PMI_SIZE=2 kingmaker train --games 20 --set probe.share=0");
  if (alone.err.find("without MPI") != std::string::npos) GTEST_SKIP() << "this build has no MPI";
  EXPECT_EQ(alone.status, 0);
  EXPECT_THAT(alone.err, HasSubstr("trains alone"));
}

TEST_F(CommandLine, CtrlCSavesARunAndTheSameCommandResumesIt) {
  const std::string train = "train --time 1h --json";
  const json first = json::parse(interrupt(train, "runs/checkers/metrics.jsonl").out);
  EXPECT_EQ(first["finished"], false);
  std::filesystem::remove(folder / "runs/checkers/metrics.jsonl");
  const Run second = interrupt(train, "runs/checkers/metrics.jsonl");
  EXPECT_THAT(second.err, HasSubstr("Resuming"));
  EXPECT_GT(json::parse(second.out)["games"], first["games"]);
}

TEST_F(CommandLine, CtrlCReportsAMatchAndKeepsItsGames) {
  const json match = json::parse(
      interrupt("match baseline,time=2ms baseline,time=2ms --games 1000 --pdn games.pdn --json",
                "games.pdn")
          .out);
  EXPECT_EQ(match["interrupted"], true);
  EXPECT_EQ(json_of("pdn games.pdn", {"games", "plies", "black_wins", "white_wins", "draws",
                                      "errors"})["legal_games"],
            match["games"]);
}

TEST_F(CommandLine, ASequentialTestStopsEarlyEitherWay) {
  const json match =
      json_of("match baseline,depth=4 baseline,depth=1 --sprt 0,50 --games 300",
              {"wins", "draws", "losses", "score", "elo", "elo_low", "elo_high", "distinct_games"});
  EXPECT_EQ(match["sprt"]["verdict"], "H1");
  EXPECT_LT(match["games"], 300);
  EXPECT_EQ(
      json_of("match baseline,depth=1 baseline,depth=4 --sprt 0,50 --games 300")["sprt"]["verdict"],
      "H0");
}

TEST_F(CommandLine, ATournamentRanksItsPlayers) {
  for (const char* game : {"", " --game chinese-checkers --players 3"}) {
    const json ratings = json_of(fmt::format(
        "tournament random baseline,depth=1 shipped,sims=200 --games 12{}", game))["ratings"];
    EXPECT_EQ(ratings[0]["name"], "shipped,sims=200");
    EXPECT_EQ(ratings[2]["name"], "random");
  }
}

TEST_F(CommandLine, OurHubEngineForfeitsNothingAgainstTheBuiltInPlayer) {
  const json match =
      json_of("match 'hub,cmd=kingmaker hub shipped,nodes=2000' shipped,nodes=2000 --games 8");
  EXPECT_EQ(match["games"], 8);
  EXPECT_EQ(match["forfeits"], 0);
}

TEST_F(CommandLine, PlayForgivesATypoHintsUndoesAndResigns) {
  const Run game =
      run("play baseline,depth=2", "11-14\n11-15\nhint\nundo\nundo\n9-13\ndraw\nresign\n");
  EXPECT_EQ(game.status, 0);
  for (const char* expected : {"the legal moves are 9-13", "Hint: ", "no move to take back",
                               "declines", "White wins (resignation): 0-1", "1. 9-13"}) {
    EXPECT_THAT(game.out, HasSubstr(expected));
  }
}

TEST_F(CommandLine, PlaySavesBehindOtherGamesAndContinues) {
  folder.write("games.pdn", "[Event \"older\"]\n1. 12-16 *\n");
  run("play human human --pdn games.pdn", "11-15\n22-18\nquit\n");
  run("play human human --load games.pdn --pdn games.pdn", "15x22\ndraw\n25x18\ndraw\n");
  const json census = json_of("pdn games.pdn");
  EXPECT_EQ(census["legal_games"], 2);
  EXPECT_EQ(census["plies"], 5);
  EXPECT_EQ(census["draws"], 1);
  EXPECT_EQ(json_of("analyze games.pdn --player shipped,nodes=500 --out notes.pdn",
                    {"agreement"})["choices"],
            4);
  EXPECT_EQ(json_of("pdn notes.pdn")["plies"], 5);
}

TEST_F(CommandLine, ASeriesAlternatesColoursAndAClockRunsOut) {
  const Run series = run("play random --series 2 --as white --random-opening", "resign\nresign\n");
  EXPECT_THAT(series.out, testing::AllOf(HasSubstr("White: human"), HasSubstr("Black: human"),
                                         HasSubstr("human 0, random 2")));
  EXPECT_THAT(shell("mkfifo silent; kingmaker play random --move-clock 100ms <>silent").out,
              HasSubstr("White wins (out of time)"));
}

TEST_F(CommandLine, PlaySeatsAnyMixAtChineseCheckers) {
  const Run game =
      run("play human greedy human --game chinese-checkers --players 3", "d1-e5\nquit\n");
  EXPECT_THAT(game.out, testing::AllOf(HasSubstr("Green plays"), HasSubstr("Blue> ")));
}

TEST_F(CommandLine, PdnWillNotLoseABadGameByRewritingInPlace) {
  const std::string text = "[Event \"a\"]\n1. 11-15 *\n[Event \"b\"]\n1. 11-18 *\n";
  folder.write("games.pdn", text);
  EXPECT_EQ(run("pdn games.pdn --out games.pdn").status, 1);
  EXPECT_EQ(contents(folder / "games.pdn"), text);
}

TEST_F(CommandLine, BenchMeasuresEveryStage) {
  const json bench = json_of("bench --rounds 2", {"simd", "limit"});
  for (const char* key :
       {"perft_leaves_per_s", "native_evals_per_s", "torch_evals_per_s", "selfplay_positions_per_s",
        "selfplay_scaling", "train_samples_per_s", "run_scaling", "run_busy"}) {
    EXPECT_GT(bench[key + std::string("_low")], 0) << key;
    EXPECT_GE(bench[key + std::string("_high")], bench[key]) << key;
  }
}

}  // namespace
}  // namespace kingmaker

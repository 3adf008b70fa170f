#include "io/version.hpp"
#include "nn/model.hpp"
#include "tests/support/command_line.hpp"

namespace kingmaker {
namespace {

const std::string kPlugin = " --plugin '" BUILD_DIR "/tests/reversi.so'";

TEST_F(CommandLine, EveryCommandTakesAPluginsGame) {
  EXPECT_EQ(json_of("check-game --positions 2000" + kPlugin)["failures"], json::array());
  EXPECT_EQ(json_of("perft 2" + kPlugin)["leaves"], 12);
  EXPECT_EQ(json_of("moves c5" + kPlugin)["moves"], json({"b5", "d5", "b3"}));
  const Run trained = run("train --games 300 --set probe.share=0" + kPlugin);
  EXPECT_THAT(trained.out, HasSubstr("eval runs/reversi --plugin"));
  json_of("eval runs/reversi --margin 1000" + kPlugin, {"best"});
  json_of("selfplay runs/reversi --games 2 --out s" + kPlugin);
  json_of("export s --out s.npz" + kPlugin);
  json_of("tournament runs/reversi,sims=9 random --games 2 --pdn g.pdn" + kPlugin);
  EXPECT_EQ(json_of("analyze g.pdn --player runs/reversi,nodes=50" + kPlugin)["games"], 2);
  EXPECT_THAT(run("play baseline,depth=1" + kPlugin, "c5\n").out, HasSubstr("White plays"));
  EXPECT_EQ(json_of("perft 1 --game checkers" + kPlugin)["leaves"], 7);

  // A model or a record names its game, but that never loads a plugin.
  std::filesystem::copy(BUILD_DIR "/tests/reversi.so", folder.path());
  for (const char* command :
       {"analyze --player runs/reversi", "train --out runs/reversi", "pdn g.pdn"}) {
    const Run without = run(command);
    EXPECT_NE(without.status, 0);
    EXPECT_THAT(without.err, HasSubstr("--plugin"));
  }
}

TEST_F(CommandLine, WhatIsNoPluginOfThisVersionIsRefused) {
  std::string plugin = contents(BUILD_DIR "/tests/reversi.so");
  const std::string version(KINGMAKER_VERSION, sizeof KINGMAKER_VERSION);
  folder.write("later.so", plugin.replace(plugin.find(version), 1, "9"));
  folder.write("game.cpp", "struct Game {};");
  for (const auto& [path, cause] :
       {std::pair{"later.so", "built for another version of Kingmaker, 9."},
        {"game.cpp", "not a plugin"},
        {"absent.so", "missing"},
        {"'" BUILD_DIR "/modules/torch.so'", "no KINGMAKER_GAME"}}) {
    const Run result = run(fmt::format("moves --plugin {}", path));
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, HasSubstr(cause));
  }
}

TEST_F(CommandLine, OnlyWorkThatNeedsLibTorchLoadsIt) {
  const auto without = [&](const std::string& arguments) {
    return shell("KINGMAKER_MODULES=none kingmaker " + arguments);
  };
  EXPECT_THAT(
      shell("ldd \"$(command -v kingmaker)\"").out,
      testing::AllOf(HasSubstr("libtbb"), Not(HasSubstr("libtorch")), Not(HasSubstr("libmpi"))));
  for (const char* light : {"match shipped,sims=9 random --game kalah --games 2",
                            "export shipped --out m.onnx", "selfplay shipped --games 1 --out s"})
    EXPECT_EQ(without(light).status, 0) << light;
  EXPECT_THAT(without("train").err, HasSubstr("kingmaker-train"));
  EXPECT_FALSE(exists(folder / "runs"));
}

TEST_F(CommandLine, AModelFromALaterReleaseIsUsedWithoutTheSettingsThatWeLack) {
  Model model = load_model(SOURCE_DIR "/models/kalah.safetensors");
  model.rules["pie"] = "off";
  model.config =
      "version = 7\n[search]\nsimulations = 5\nmagic = 1\n[learner]\nkernels = 'quantum'\n";
  save_model(model, folder / "later.safetensors");
  json_of("match later.safetensors,sims=9 random --games 2");
  const Run trained = run("train --init later.safetensors --games 1 --set probe.share=0");
  EXPECT_THAT(trained.err, testing::AllOf(HasSubstr("search.magic"), HasSubstr("quantum")));
  EXPECT_THAT(contents(folder / "runs/kalah/config.toml"), HasSubstr("simulations = 5\n"));
}

TEST_F(CommandLine, TheSignatureIsTheSameEveryTimeAndOnAnyNumberOfThreads) {
  const json signature = json_of("bench --signature --game kalah --threads 1")["signature"];
  EXPECT_THAT(signature, testing::ContainsRegex(
                             "^baseline=82767 alphabeta=[0-9]+ mcts=[0-9]+ run=[0-9a-f]{8}$"));
  EXPECT_EQ(json_of("bench --signature --game kalah --threads 2")["signature"], signature);
}

TEST_F(CommandLine, TheFloorPlanNamesWhatRunsAgainstIt) {
  const Run result = shell(R"(
    mkdir -p io stats engine nn storage selfplay records players arena interchange train web python app cmake
    echo '#include "io/text.hpp"' >nn/a.cpp
    ')" SOURCE_DIR R"(/cmake/floor-plan' . || exit 9
    printf '#include "arena/match.hpp"\n// Kalah\nstd::exit(1);\n' >>nn/a.cpp
    ')" SOURCE_DIR R"(/cmake/floor-plan' .)");
  EXPECT_EQ(result.status, 1);
  for (const char* fault : {"later folder", "names a game", "prints or exits"})
    EXPECT_THAT(result.out, HasSubstr(fault));
}

}  // namespace
}  // namespace kingmaker

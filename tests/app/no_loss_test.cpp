// No command destroys what it did not make.

#include "io/unicode.hpp"
#include "tests/support/command_line.hpp"

namespace kingmaker {
namespace {

namespace fs = std::filesystem;

std::map<Path, std::string> files_under(const Path& folder) {
  std::map<Path, std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files[entry.path()] = contents(entry.path());
  }
  return files;
}

std::string someones_content(Random& random) {
  const std::string name = fmt::format("Dvořák {}", random.bits());
  const std::string games = fmt::format("[Black \"{}\"]\r\n1. 9-13 {{mine}} 1-0\r\n", name);
  std::string noise(1 + random.below(3000), 0);
  for (char& c : noise) c = static_cast<char>(random.bits());
  const std::vector<std::string> kinds{games,
                                       encoded(games, "windows-1250"),
                                       encoded("\ufeff" + games, "UTF-16LE"),
                                       "[FEN \"B:W21:B1\"]",
                                       "# " + name + "\n",
                                       "a,b\n1," + name,
                                       noise};
  return kinds[random.below(static_cast<int>(kinds.size()))];
}

TEST_F(CommandLine, WhatATargetHeldSurvivesEveryCommandThatWrites) {
  folder.write("in.pdn", "1. 11-15 22-18 *\n");
  json_of("selfplay shipped --game kalah --games 2 --out samples");
  const std::vector<std::pair<std::string, std::vector<std::string>>> commands{
      {"match random random --games 2 --pdn t/F", {"g.pdn", "g.txt"}},
      {"tournament random greedy --games 2 --pdn t/F", {"g.pdn"}},
      {"play random --pdn t/F <<<11-15", {"g.pdn", "g.txt"}},
      {"play random <<<$'11-15\\nsave t/F'", {"g.pdn"}},
      {"analyze in.pdn --player baseline,depth=1 --out t/F", {"g.pdn"}},
      {"pdn in.pdn --out t/F", {"g.pdn"}},
      {"export shipped --game kalah --out t/F", {"m.onnx", "m.safetensors"}},
      {"export samples --out t/F", {"s.npz"}},
      {"eval shipped --game kalah --margin 1000 --out t",
       {"shipped-ratings.csv", "shipped-ratings.svg"}},
      {"selfplay shipped --games 1 --out t", {"selfplay.toml", "samples-00000001.zst"}},
      {"train --games 1 --out t", {"config.toml", "model.safetensors", "film.partial"}},
      {"tablebase build --pieces 2", {"checkers.v2/0m1k-0m1k.tablebase"}}};
  Random random(1);
  int added_to = 0;
  for (const auto& [command, names] : commands) {
    for (size_t trial = 0; trial < 4; ++trial) {
      const std::string& name = names[trial % names.size()];
      const std::string held = someones_content(random);
      fs::remove_all(folder / "t");
      make_folder((folder / "t" / name).parent_path());
      fs::permissions(folder.write("t/" + name, held), fs::perms(0640));
      std::string line = command;
      if (const size_t at = line.find("t/F"); at != std::string::npos)
        line.replace(at + 2, 1, name);
      const Run result = shell("KINGMAKER_CACHE=t kingmaker " + line);
      const std::string now = contents(folder / ("t/" + name));
      SCOPED_TRACE(line + "\n" + excerpt(held) + "\n" + result.err);
      EXPECT_TRUE(now.starts_with(held));
      EXPECT_EQ(fs::status(folder / ("t/" + name)).permissions(), fs::perms(0640));
      if (now == held) {
        EXPECT_THAT(result.err, testing::ContainsRegex("(error|warning): (.*/)?t[/ ]"));
        continue;
      }
      ++added_to;
      const int games = json::parse(run("pdn --json t/" + name).out)["legal_games"];
      EXPECT_GE(games, held.find('[') < 3 ? 2 : 1) << "what was added is a game of its own";
    }
  }
  EXPECT_GT(added_to, 8);
}

TEST_F(CommandLine, AnOutputIsReplacedOnRequestOrByItself) {
  folder.write("in.pdn", "1. 11-15 *\n");
  for (int time = 0; time < 2; ++time) json_of("pdn in.pdn --out clean.pdn");
  folder.write("in.pdn", "1. 9-13 *\n");
  EXPECT_THAT(run("pdn in.pdn --out clean.pdn").err, HasSubstr("--overwrite"));
  json_of("pdn in.pdn --out clean.pdn --overwrite");
  EXPECT_EQ(contents(folder / "clean.pdn"), "1. 9-13 *\n\n");

  json_of("selfplay shipped --game kalah --games 2 --out samples");
  for (const char* positions : {"5", "6"}) {
    for (const char* file : {"s.npz", "s.safetensors"})
      json_of(fmt::format("export samples --samples --positions {} --out {}", positions, file));
  }
}

TEST_F(CommandLine, ARunWhoseConfigIsNotItsOwnIsRefusedWithEveryFileAsItWas) {
  json_of("train --games 300 --set probe.share=0 --set network.width=128 --out r");
  const std::string config = contents(folder / "r/config.toml");
  const auto edited = [&](const std::string& from, const std::string& to) {
    return std::string(config).replace(config.find(from), from.size(), to);
  };
  const auto expect_refusal = [&](const std::string& cause) {
    const auto before = files_under(folder / "r");
    for (const char* length : {"", " --games 10"}) {
      const Run result = run(std::string("train --out r") + length);
      EXPECT_EQ(result.status, 1);
      EXPECT_THAT(result.err, HasSubstr(cause));
      EXPECT_TRUE(files_under(folder / "r") == before) << cause;
    }
  };
  for (const auto& [text, cause] :
       {std::pair<std::string, std::string>{"", "names no game"},
        {edited("width = 128", "width = 64"), "network.width is 64, and the model's is 128"},
        {edited("\"checkers\"", "\"kalah\""), "game is kalah"},
        {edited("seed = 1", "seed = 2"), "run.seed is 2"}}) {
    folder.write("r/config.toml", text);
    expect_refusal(cause);
  }
  folder.write("r/config.toml", config);
  fs::remove_all(folder / "r/resume");
  fs::remove(folder / "r/model.safetensors");
  expect_refusal("has checkpoints but nothing to resume from");
}

TEST_F(CommandLine, PlayingOnFromAnAnnotatedGameOnlyAddsMoves) {
  const std::string game = encoded(
      "% мой\r\n[Black \"Иванов\"]\r\n[White “Петров”]\r\n[Result \"1-0\"]\r\n\r\n"
      "1.11-15! {ход\r\n  один} 22-18 (1... 23-19 $1)",
      "windows-1251");
  folder.write("g.pdn", game + " 1-0\r\n% the end\r\n");
  run("play human human --load g.pdn --pdn g.pdn", "15x22\n25x18\nquit\n");
  const std::string played = game + "\r\n2. 15x22 25x18 1-0";
  EXPECT_EQ(contents(folder / "g.pdn"), played + "\r\n% the end\r\n");

  run("play human human --load g.pdn --pdn g.pdn", "undo\n26x17\nquit\n");
  EXPECT_THAT(contents(folder / "g.pdn"), testing::StartsWith(played));
  EXPECT_EQ(json_of("pdn g.pdn")["plies"], 8) << "a game that parts from it goes behind it";
}

TEST_F(CommandLine, TwoPlayersOfOneFileKeepBothGames) {
  const Run result = shell(R"(
    mkfifo a b
    kingmaker play human human --pdn g.pdn <a >/dev/null &
    kingmaker play human human --pdn g.pdn <b >/dev/null &
    exec 3>a 4>b
    say() { echo "$2" >&"$1"; until grep -qs "$2" g.pdn; do sleep 0.02; done; }
    say 3 11-15; say 4 9-13; say 3 23-19; say 4 21-17; say 3 8-11
    exec 3>&- 4>&-
    wait)");
  EXPECT_THAT(contents(folder / "g.pdn"),
              testing::AllOf(HasSubstr("1. 11-15 23-19 2. 8-11 *"), HasSubstr("1. 9-13 21-17 *")));
  EXPECT_EQ(json_of("pdn g.pdn")["games"], 2) << result.err;
}

TEST_F(CommandLine, AnInterruptedAnalysisKeepsWhatItFinished) {
  json_of("match random random --games 400 --pdn games.pdn");
  const json done = json::parse(
      interrupt("analyze games.pdn --player baseline,time=2ms --out notes.pdn --json", "notes.pdn")
          .out);
  EXPECT_THAT(done["games"].get<int>(), testing::AllOf(testing::Gt(0), testing::Lt(400)));
  EXPECT_EQ(json_of("pdn notes.pdn")["legal_games"], done["games"]);
}

TEST_F(CommandLine, RewritingInPlaceKeepsTheFilesEncodingAndMode) {
  for (const auto& [encoding, name] : {std::pair{"windows-1250", "Šťastný Łukasz"},
                                       {"windows-1251", "Чижов Алексей"},
                                       {"ibm866", "Васильева"},
                                       {"UTF-16BE", "Чижов"}}) {
    const std::string tag = fmt::format("[Black \"{}\"]\r\n", name);
    fs::permissions(folder.write("g.pdn", encoded(tag + "1.11x15 *", encoding)), fs::perms(0604));
    run("pdn g.pdn --out g.pdn");  // whatever is made of so few letters, their bytes stay
    EXPECT_THAT(contents(folder / "g.pdn"), testing::StartsWith(encoded(tag, encoding)));
    json_of(fmt::format("pdn g.pdn --encoding {} --out g.pdn", encoding));
    EXPECT_EQ(contents(folder / "g.pdn"), encoded(tag + "\r\n1. 11-15 *\r\n\r\n", encoding));
    EXPECT_EQ(fs::status(folder / "g.pdn").permissions(), fs::perms(0604));
    json_of(fmt::format("pdn g.pdn --encoding {} --out utf8.pdn --overwrite", encoding));
    EXPECT_THAT(contents(folder / "utf8.pdn"), HasSubstr(name));
  }
  folder.write("g.pdn", "[Black \"\xe9\"]\n1.11x15 *");
  EXPECT_THAT(run("pdn g.pdn --encoding utf-8 --out g.pdn").err, HasSubstr("is left as it was"));
  EXPECT_EQ(run("pdn g.pdn --encoding klingon").status, 2);
}

}  // namespace
}  // namespace kingmaker

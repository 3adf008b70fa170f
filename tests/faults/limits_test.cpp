// The program under caps on memory, processor time and file size.
#include "tests/support/command_line.hpp"

namespace kingmaker {
namespace {

std::string repeated(std::string_view piece, int times) {
  std::string text;
  for (int count = 0; count < times; ++count) text += piece;
  return text;
}

std::string with_length(const std::string& header) {
  const uint64_t length = header.size();
  return std::string(reinterpret_cast<const char*>(&length), sizeof length) + header;
}

class Capped : public CommandLine {
 protected:
  /// The caps leave room for loading LibTorch, and little more.
  void expect_refusal(const std::string& arguments, const std::string& cause,
                      int status = 1) const {
    const Run result = shell("ulimit -d 900000 -t 20; OMP_NUM_THREADS=1 kingmaker " + arguments);
    EXPECT_EQ(result.status, status) << arguments;
    EXPECT_THAT(result.out + result.err, HasSubstr(cause)) << arguments;
    EXPECT_LT(result.err.size(), 2000) << arguments;
  }
};

TEST_F(Capped, EveryReaderRefusesWhatIsTooLarge) {
  std::filesystem::resize_file(folder.write("zeros", ""), size_t{2} << 30);
  folder.write("blank", std::string(15 << 20, '\n'));
  folder.write("many", repeated("9-13\n", 200'001));
  folder.write("wide", repeated("9-13 ", 1'000'000));
  folder.write("comment.pdn", "1. 9-13 {" + std::string(20 << 20, 'x'));
  expect_refusal("moves --fen B:W21:B" + std::string(5000, ','), "may have 4096 bytes");
  expect_refusal("train zeros", "over the limit");
  expect_refusal("train /dev/zero", "over the limit");
  expect_refusal("analyze --player ./zeros", "not a safetensors file");
  expect_refusal("analyze --player /dev/zero", "not a safetensors file");
  expect_refusal("pdn comment.pdn", "comment");
  for (const auto& [file, cause] : {std::pair{"zeros", "over the limit"},
                                    {"blank", "no openings"},
                                    {"many", "200000 openings"},
                                    {"wide", "bytes a line"}}) {
    expect_refusal(fmt::format("match random random --threads 1 --openings {}", file), cause);
  }
  EXPECT_THAT(run("hub random", std::string(1 << 20, 'x') + "\nping\n").out,
              testing::AllOf(HasSubstr("error message="), HasSubstr("pong")));
}

TEST_F(Capped, EveryReaderRefusesWhatIsTooDeep) {
  folder.write("lists.toml", "a = " + repeated("[\n", 100'000));
  folder.write("keys.toml", "a = [\n" + repeated("{" + repeated("a.", 900) + "a = [\n", 120) +
                                repeated("]}\n", 120) + "]");
  folder.write("deep.pdn", "1. 9-13 " + repeated("(1. 9-14 ", 100'000));
  folder.write("deep.safetensors", with_length(repeated(R"({"a":)", 500'000)));
  folder.write("flat.safetensors", with_length(R"({"a":[)" + repeated("{},", 1'000'000) + "{}]}"));
  expect_refusal("train lists.toml", "nested", 2);
  expect_refusal("train keys.toml", "over the limit", 2);
  expect_refusal("pdn deep.pdn", "variations");
  expect_refusal("analyze --player deep.safetensors", "nested");
  expect_refusal("analyze --player flat.safetensors", "not a kingmaker-model");
}

TEST_F(Capped, SettingsThatCannotFitAreRefusedBeforeAnythingIsWritten) {
  expect_refusal("train --set replay.megabytes=2000", "lower replay.megabytes", 2);
  expect_refusal("train --set learner.batch=200000", "lower learner.batch", 2);
  expect_refusal(
      "train checkers-resnet --set network.channels=512 --set network.blocks=40 "
      "--set learner.batch=8 --set selfplay.games_in_flight=1",
      "a smaller network", 2);
  expect_refusal("analyze --player baseline,hash=4000", "lower hash", 2);
  EXPECT_FALSE(exists(folder / "runs"));
}

TEST_F(Capped, ASampleFileCannotClaimMoreThanItCouldHold) {
  json_of("selfplay shipped --games 1 --out samples");
  // A zstd frame that announces 1.5 GB.
  folder.write("samples/samples-00000001.zst",
               std::string("\x28\xb5\x2f\xfd\xa0\0\0\0\x60\x01\0\0", 12));
  expect_refusal("export samples --out s.npz", "not a file of samples");
}

TEST_F(Capped, ARunThatCannotWriteSaysWhyAndResumes) {
  json_of("train --games 100 --set probe.share=0");
  const Run full = shell("ulimit -f 100; kingmaker train --games 100");
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.err, HasSubstr("File too large"));
  EXPECT_EQ(json_of("train --games 100")["games"], 200);
}

TEST_F(CommandLine, ARunIsRatedWhileItTrainsAndSigtermSavesIt) {
  const Run result = shell(R"(
    kingmaker train --game kalah --time 1h --threads 1 --json --set probe.share=0 \
      --set run.checkpoint_interval=10ms --set run.checkpoints_kept=4 &
    while [ ! -s runs/kalah/metrics.jsonl ] && kill -0 $!; do sleep 0.05; done
    kingmaker eval runs/kalah --margin 1000 >&2
    kill -TERM $! && wait $!)");
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.err,
              testing::AllOf(testing::ContainsRegex("(Best checkpoint|Rated highest): runs/kalah"),
                             Not(HasSubstr("warning"))));
  EXPECT_EQ(json_of("train --game kalah --games 1")["games"],
            json::parse(result.out)["games"].get<int>() + 1);
}

}  // namespace
}  // namespace kingmaker

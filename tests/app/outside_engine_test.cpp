#include "tests/support/command_line.hpp"

namespace kingmaker {
namespace {

TEST_F(CommandLine, AnOutsideEngineIsToldTheGame) {
  for (const char* game : kNewerDraughts) {
    const json match = json_of(fmt::format(
        "match greedy 'hub,cmd=kingmaker hub baseline,depth=2' --games 2 --game {}", game));
    EXPECT_EQ(match["forfeits"], 0) << game;
  }
}

TEST_F(CommandLine, AnOutsideEnginesErrorStopsTheMatch) {
  folder.write("late",
               R"sh(kingmaker hub baseline | sed -u 's/^info.*/error message="no book"/')sh");
  for (const auto& [player, cause] : std::map<std::string, std::string>{
           {"cmd=kingmaker hub baseline,param.hash=banana", "banana"},
           {"cmd=kingmaker hub baseline --game pool", "none is english or american"},
           {"cmd=sh late", "no book"}}) {
    const Run stopped = run(fmt::format("match greedy 'hub,{},depth=1' --games 2", player));
    EXPECT_EQ(stopped.status, 1) << player;
    EXPECT_THAT(stopped.err, HasSubstr(cause));
  }
}

TEST_F(CommandLine, AnOutsideEngineMayHaveAWorkingFolder) {
  make_folder(folder / "its own");
  folder.write("its own/start", "exec kingmaker hub baseline");
  EXPECT_EQ(json_of("match greedy 'hub,cmd=sh start,dir=its own,depth=1' --games 2")["games"], 2);
  EXPECT_THAT(run("match greedy 'hub,cmd=sh start,dir=nowhere'").err,
              HasSubstr("must be a folder"));
}

}  // namespace
}  // namespace kingmaker

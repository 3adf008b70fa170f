#include <unistd.h>

#include <cmath>
#include <cstdio>

#include "app/command.hpp"
#include "app/console.hpp"
#include "io/line_reader.hpp"
#include "io/version.hpp"
#include "players/hub/server.hpp"
#include "players/spec.hpp"

namespace kingmaker {
namespace {

int run_hub(const Arguments& arguments) {
  const PlayerSpec spec = PlayerSpec::parse(arguments.text("PLAYER", "shipped"), console());
  HubServer server({spec, arguments.game(), {.seconds = 1}, console()}, KINGMAKER_VERSION,
                   [](const std::string& line) {
                     std::puts(line.c_str());
                     std::fflush(stdout);
                   });
  LineReader input(STDIN_FILENO, kMaxHubLineBytes);
  for (std::string line;;) {
    const LineReader::Status status = input.read(line, INFINITY);
    if (status == LineReader::Status::kLine && !server.receive(line)) return 0;
    if (status == LineReader::Status::kEnded) return 0;
    if (status == LineReader::Status::kTooLong) {
      server.report_error(fmt::format("a line is over the limit of {} bytes", kMaxHubLineBytes));
    }
  }
}

}  // namespace

Command hub_command() {
  return {"hub",
          "Run as an engine that speaks the Hub protocol on standard input and output",
          {"runs/first", "baseline", "--game NAME"},
          {{{"PLAYER", "TEXT", player_help() + " (default: shipped)"}}, game_options()},
          run_hub};
}

}  // namespace kingmaker

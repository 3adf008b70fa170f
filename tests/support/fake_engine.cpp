// A Hub engine that plays at random and misbehaves on its third move as its argument says. A "slow"
// one takes its time over a new game. It adds its process id to the file that a second argument
// names.
#include <unistd.h>

#include <iostream>
#include <string>

#include "engine/catalog.hpp"
#include "players/hub/server.hpp"

int main(int count, char** words) try {
  using namespace kingmaker;
  const std::string fault = count > 1 ? words[1] : "";
  if (count > 2) append_to_file(words[2], std::to_string(::getpid()) + "\n");
  HubServer server({PlayerSpec::parse("random"), {"checkers"}, {}}, "1",
                   [](const std::string& line) { std::cout << line << '\n'
                                                           << std::flush; });
  int moves = 0;
  for (std::string line; std::getline(std::cin, line);) {
    if (line == "new-game" && fault == "slow") {
      ::usleep(300'000);
      append_to_file(words[2], "cleared\n");
    }
    if (line.starts_with("go") && ++moves == 3 && fault != "none") {
      if (fault == "crash") ::_exit(3);
      if (fault == "illegal") std::cout << "done move=1-32\n" << std::flush;
      if (fault == "flood") std::cout << std::string(1 << 20, 'x') << std::flush;
      ::pause();
    }
    if (!server.receive(line)) break;
  }
  return 0;
} catch (const std::exception&) {
  return 1;
}

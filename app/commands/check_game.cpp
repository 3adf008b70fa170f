#include "app/commands/commands.hpp"
#include "app/console.hpp"
#include "arena/game_check.hpp"

namespace kingmaker {
namespace {

int run_check_game(const Arguments& arguments) {
  const SharedRules rules = choose_rules(arguments.game());
  const GameCheck check =
      check_game(rules, arguments.integer("--positions", 20'000, 1, 10'000'000), arguments.seed());
  Json json{{"game", rules->info().label()},
            {"games", check.games},
            {"positions", check.positions},
            {"failures", Json::array()}};
  std::string text;
  for (const auto& [name, explanation, fen, moves] : check.failures) {
    json["failures"].push_back({{"check", name},
                                {"message", explanation},
                                {"fen", fen},
                                {"saved_fen", fen},
                                {"moves", moves}});
    text += fmt::format("{}: {}\n{}{}", name, explanation, fen.empty() ? "" : "  in " + fen + "\n",
                        moves.empty() ? "" : "  after " + moves + "\n");
  }
  text += fmt::format("{} failed {} checks in {} positions of {} random games.\n",
                      rules->info().label(), check.failures.size(), check.positions, check.games);
  arguments.json() ? print_json(json) : fmt::print("{}", text);
  return check.failures.empty() ? 0 : 1;
}

}  // namespace

Command check_game_command() {
  return {
      "check-game",
      "Look for faults in a game's rules, notation and features, before training it",
      {"--plugin mine.so", "--game NAME --positions 100000"},
      {{{"--positions", "N", "How many to check (default: 20000)"}, seed_option(), json_option()},
       game_options()},
      run_check_game};
}

}  // namespace kingmaker

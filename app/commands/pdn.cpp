#include "app/command.hpp"
#include "app/console.hpp"
#include "records/pdn/census.hpp"

namespace kingmaker {
namespace {

int run_pdn(const Arguments& arguments) {
  const Census census =
      take_census({arguments.text("FILE"), choose_rules(arguments.game()), arguments.encoding(),
                   arguments.text("--out"), arguments.has("--overwrite")},
                  console(), print_error);
  if (arguments.json()) {
    Json errors = Json::array();
    for (const auto& [game, fault] : census.errors)
      errors.push_back({{"game", game}, {"line", fault.line}, {"message", fault.cause}});
    print_json({{"games", census.games},
                {"legal_games", census.legal_games},
                {"plies", census.plies},
                {"black_wins", census.black_wins},
                {"white_wins", census.white_wins},
                {"draws", census.draws},
                {"errors", errors}});
  } else {
    fmt::print("{} games, {} of them legal, with {} plies\n", census.games, census.legal_games,
               census.plies);
    for (const auto& [result, count] : census.results) fmt::print("  {:<12}{}\n", result, count);
  }
  if (!census.unwritten.empty()) print_error(census.unwritten);
  return census.games > census.legal_games ? 1 : 0;
}

}  // namespace

Command pdn_command() {
  return {"pdn",
          "Check a file of games, and rewrite it as standard PDN",
          {"games.pdn", "games.pdn --out clean.pdn"},
          {{{"FILE", "PATH", "The games", Option::kRequired},
            {"--out", "FILE", "Write the legal games here"},
            kOverwriteOption,
            kEncodingOption,
            kJsonOption},
           game_options()},
          run_pdn};
}

}  // namespace kingmaker

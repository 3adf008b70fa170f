#include "arena/balance.hpp"

#include "app/command.hpp"
#include "app/console.hpp"
#include "io/text.hpp"
#include "stats/plot.hpp"

namespace kingmaker {
namespace {

void print_tallies(const std::string& heading, const std::vector<GameTally>& rows,
                   const GameInfo& game) {
  if (rows.empty()) return;
  fmt::print("\n{:<14}{:>6}{:>10}  ", heading, "games", "distinct");
  for (const std::string& seat : game.seat_names) fmt::print("{:<26}", seat + " wins");
  fmt::print("{:<26}plies\n", "drawn");
  for (const GameTally& row : rows) {
    fmt::print("{:<14}{:>6}{:>10}  ", row.name, row.games(), row.distinct_games);
    for (int seat = 0; seat < game.seats(); ++seat)
      fmt::print("{:<26}", share_text(row.share(seat)));
    const auto [mean, low, high] = row.plies();
    fmt::print("{:<26}{:.1f} ({:.1f} to {:.1f})\n", share_text(row.draw_share()), mean, low, high);
  }
}

int run_balance(const Arguments& arguments) {
  const Path plot = arguments.text("--out");
  if (!plot.empty()) require_own_file(plot, "The balance of ");
  const std::vector<VariantBalance> variants = measure_balance(
      {.player = arguments.text("PLAYER"),
       .game = arguments.game(),
       .games =
           static_cast<int>(arguments.integer("--games", BalanceRequest().games, 1, 1'000'000)),
       .vary = arguments.list("--vary"),
       .seed = arguments.seed(),
       .stop = &interruption()},
      console());
  Path file = plot.empty() ? Path("balance-" + variants[0].rules->info().label() + ".svg") : plot;
  try {
    require_own_file(file, "The balance of ");
    write_file(file, balance_svg(variants));
  } catch (const Error& error) {
    print_warning(fmt::format("there is no plot: {}", error.what()));
    file.clear();
  }
  if (arguments.json()) {
    Json json = balance_json(variants);
    json.update({{"svg", file.empty() ? Json() : Json(file.string())},
                 {"interrupted", interruption().load()}});
    print_json(json);
    return 0;
  }
  for (const auto& [rules, depths, first_moves] : variants) {
    fmt::print("{}, with {} in every seat\n", rules->info().label(), arguments.text("PLAYER"));
    print_tallies("thought", depths, rules->info());
    print_tallies(rules->start()->by_chance() ? "first roll" : "first move", first_moves,
                  rules->info());
    fmt::print("\n");
  }
  fmt::print("The intervals are of 95%.{}\n", file.empty() ? "" : " Plot: " + file.string());
  return 0;
}

}  // namespace

Command balance_command() {
  return {"balance",
          "Measure how fair a game is: wins by seat, draws and length",
          {"runs/mine --plugin mine.so", "shipped --game NAME --games 1000",
           "baseline,depth=8 --game NAME --vary stones=3,4,5,6"},
          {{{"PLAYER", "TEXT",
             "It takes every seat, and its limit is the deepest thought: " + player_help(),
             Option::kRequired},
            {"--games", "N",
             "For each depth of thought, and for all first moves together (default: 400)"},
            {"--vary", "KEY=A,B,...", "Compare these values of an option of the rules",
             Option::kRepeated},
            {"--out", "FILE.svg", "The plot (default: balance-GAME.svg)"},
            kThreadsOption,
            kSeedOption,
            kJsonOption},
           game_options()},
          run_balance};
}

}  // namespace kingmaker

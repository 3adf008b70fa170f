#include "app/command.hpp"
#include "app/console.hpp"
#include "train/sampling.hpp"

namespace kingmaker {
namespace {

int run_selfplay(const Arguments& arguments) {
  const std::string out = arguments.text("--out");
  const Totals totals =
      make_samples({arguments.text("MODEL"), out, arguments.game(), arguments.settings()},
                   interruption(), console());
  if (arguments.json()) {
    print_json({{"games", totals.games},
                {"positions", totals.positions},
                {"seconds", totals.seconds},
                {"folder", out}});
  } else {
    print_note(
        fmt::format("Wrote {} positions of {} games to {}.", totals.positions, totals.games, out));
  }
  return 0;
}

}  // namespace

Command selfplay_command() {
  return {"selfplay",
          "Write training samples from a model, without training",
          {"runs/first --out samples --games 1000",
           "shipped --out deep --time 30s --set search.simulations=200"},
          {{{"MODEL", "PATH", "A run folder, a model file, or shipped", Option::kRequired},
            {"--out", "DIR", "The samples are added to this folder", Option::kRequired},
            {"--time", "TIME", "How long to play (default: 1m)"},
            {"--games", "N", "The same as a number of games"},
            {"--set", "KEY=VALUE", "Override a setting of the model's run", Option::kRepeated},
            kDeviceOption,
            kThreadsOption,
            kSeedOption,
            kJsonOption},
           game_options()},
          run_selfplay};
}

}  // namespace kingmaker

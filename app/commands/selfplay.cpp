#include "app/commands/commands.hpp"
#include "app/console.hpp"
#include "app/json_output.hpp"
#include "app/players.hpp"
#include "app/run_setup.hpp"
#include "engine/catalog.hpp"
#include "train/sample_folder.hpp"
#include "train/supply.hpp"

namespace kingmaker {
namespace {

constexpr size_t kFileBytes = 16 << 20;
constexpr double kFileSeconds = 60;

int run_selfplay(const Arguments& arguments) {
  if (arguments.has("--time") && arguments.has("--games"))
    throw UsageError("give --time or --games, not both");
  const Model model = model_named(arguments.text("MODEL"), choose_rules(arguments)->info());
  const Settings settings = selfplay_settings(model, arguments);
  const SharedRules rules = make_rules(settings.game, settings.rules);
  require_fit(model, rules->info());
  const Plan plan{settings.games > 0 || arguments.has("--time") ? budget_of(settings)
                                                                : Budget{false, 60}};
  LocalSupply supply(rules, settings, placement_of(settings));
  const SampleFolder folder(arguments.text("--out"));
  const Descriptor lock = folder.open_for_writing(settings);
  // Games that are added to a folder are new ones, even with the same seed.
  const uint64_t seed = substream(settings.seed, folder.next_number());

  const std::atomic<bool>& stop = interruption();
  const Stopwatch clock;
  Stopwatch since_written;
  ProgressLine progress;
  Totals totals;
  Samples unwritten;
  while (!plan.finished(totals)) {
    const int round = std::max(settings.round_games, 64 * arguments.threads());
    const int games =
        plan.budget.in_games ? static_cast<int>(std::min<double>(round, plan.left(totals))) : round;
    const std::optional<Delivery> delivery =
        supply.gather(model, {games, substream(seed, totals.games)}, stop);
    if (!delivery) break;
    unwritten.append(delivery->harvest.samples);
    totals = {totals.games + games, totals.positions + delivery->harvest.samples.size(), 0,
              clock.seconds()};
    progress.show(fmt::format("{} games, {} positions", totals.games, totals.positions));
    if (unwritten.bytes() >= kFileBytes || since_written.seconds() >= kFileSeconds) {
      folder.add(rules->info(), std::exchange(unwritten, {}));
      since_written = {};
    }
  }
  if (unwritten.size() > 0) folder.add(rules->info(), unwritten);
  if (arguments.json()) {
    print_json({{"games", totals.games},
                {"positions", totals.positions},
                {"seconds", totals.seconds},
                {"folder", arguments.text("--out")}});
  } else {
    progress.keep(fmt::format("Wrote {} positions of {} games to {}.", totals.positions,
                              totals.games, arguments.text("--out")));
  }
  return 0;
}

}  // namespace

Command selfplay_command() {
  return {"selfplay",
          "Write training samples from a model, without training",
          {"runs/checkers --out samples --games 1000",
           "shipped --out deep --time 30s --set search.simulations=200"},
          {{{"MODEL", "PATH", "A run folder, a model file, or shipped", Option::kRequired},
            {"--out", "DIR", "The samples are added to this folder", Option::kRequired},
            {"--time", "TIME", "How long to play (default: 1m)"},
            {"--games", "N", "The same as a number of games"},
            {"--set", "KEY=VALUE", "Override a setting of the model's run", Option::kRepeated},
            device_option(),
            threads_option(),
            seed_option(),
            json_option()},
           game_options()},
          run_selfplay};
}

}  // namespace kingmaker

#include "train/sampling.hpp"

#include <algorithm>

#include "io/stopwatch.hpp"
#include "train/resources.hpp"
#include "train/sample_folder.hpp"
#include "train/supply.hpp"
#include "train/thread_pool.hpp"

namespace kingmaker {

Totals make_samples(const SamplingRequest& request, const std::atomic<bool>& stop,
                    const Notices& notices) {
  constexpr double kFileSeconds = 60;
  const bool timed = std::ranges::count(request.overrides, "run.time", &Assignment::key) > 0;
  const Model model = model_named(request.model, choose_rules(request.game)->info(), notices);
  const Settings settings = settings_of(model, request.overrides, notices);
  if (timed && settings.games > 0) throw UsageError("give --time or --games, not both");
  const SharedRules rules = make_rules(settings.game, settings.rules);
  require_fit(model, rules->info());
  const Plan plan{settings.games > 0 || timed ? budget_of(settings) : Budget{false, 60}};
  LocalSupply supply(rules, settings, placement_of(settings), GameOrder::kAsBegun);
  const SampleFolder folder(request.out);
  const Descriptor lock = folder.open_for_writing(settings);
  // Games that are added to a folder are new ones, even with the same seed.
  const uint64_t seed = substream(settings.seed, folder.next_number());

  const Stopwatch clock;
  Stopwatch since_written;
  Totals totals;
  Samples unwritten;
  ThreadPool pool(threads_for(settings), [&](const Enough& enough) { return supply.work(enough); });
  Totals ordered;
  const auto order = [&] {
    const int games =
        plan.round_of(std::max(settings.round_games, 64 * threads_for(settings)), ordered);
    supply.order(model, {games, substream(seed, ordered.games)});
    ordered.games += games;
    pool.wake();
  };
  for (order(); !plan.finished(totals);) {
    order();
    pool.play_until([&] { return stop || supply.ready(); });
    if (!supply.ready()) break;
    const PlayedGames played = supply.take().played;
    unwritten.append(played.samples);
    totals = {totals.games + played.games, totals.positions + played.samples.size(), 0,
              clock.seconds()};
    notices.progress(fmt::format("{} games, {} positions", totals.games, totals.positions));
    if (unwritten.bytes() >= SampleFolder::kFileBytes || since_written.seconds() >= kFileSeconds) {
      folder.add(rules->info(), std::exchange(unwritten, {}));
      since_written = {};
    }
  }
  if (unwritten.size() > 0) folder.add(rules->info(), unwritten);
  notices.progress("");
  return totals;
}

}  // namespace kingmaker

#include <tbb/task_arena.h>

#include <csignal>

#include "app/commands/commands.hpp"
#include "app/console.hpp"
#include "app/json_output.hpp"
#include "app/run_setup.hpp"
#include "engine/alarm.hpp"
#include "train/cluster/mpi_link.hpp"
#include "train/cluster/ranks.hpp"
#include "train/config.hpp"
#include "train/trainer.hpp"

namespace kingmaker {
namespace {

/// A table with a row that stays for each score, and the latest row live below it.
class TrainingView {
 public:
  explicit TrainingView(const ProbeSettings& probe) : opponent_depth_(probe.depth) {}

  void show(const Metrics& metrics) {
    if (!std::exchange(headed_, true)) {
      line_.keep(fmt::format("{:>8}{:>8}{:>8}{:>13}{:>12}{:>13}  score against depth {}", "done",
                             "left", "games", "positions/s", "value loss", "policy loss",
                             opponent_depth_));
    }
    const auto loss = [&](double Losses::*member) {
      return metrics.losses ? fmt::format("{:.4f}", *metrics.losses.*member) : "-";
    };
    const std::string row = fmt::format(
        "{:>8}{:>8}{:>8}{:>13}{:>12}{:>13}", clock_text(metrics.totals.seconds),
        clock_text(metrics.seconds_left), count_text(static_cast<double>(metrics.totals.games)),
        count_text(metrics.positions_per_second), loss(&Losses::value), loss(&Losses::policy));
    if (metrics.lag && metrics.lag->dropped_games > 0 && !std::exchange(warned_, true))
      print_warning("a slow rank's games were dropped as stale; see cluster.max_staleness");
    if (!metrics.probe) return line_.show(row);
    line_.keep(fmt::format("{}  {:3.0f}% of {} games", row, 100 * metrics.probe->mean,
                           metrics.probe_games));
  }

 private:
  int opponent_depth_;
  ProgressLine line_{15};
  bool headed_ = false;
  bool warned_ = false;
};

std::string length_text(const Plan& plan, const Totals& totals) {
  return plan.budget.in_games ? fmt::format("{:.0f} games", plan.left(totals))
                              : clock_text(plan.left(totals));
}

std::string hardware_text(const Trainer& trainer, const Settings& settings, const Link* link) {
  const int threads = threads_for(settings);
  const Placement& placement = trainer.placement();
  return fmt::format(
      "{} thread{}{}{}{}", threads, threads == 1 ? "" : "s",
      placement.on_cpu() ? "" : " and " + placement.device, placement.mixed ? " in bfloat16" : "",
      link != nullptr
          ? fmt::format(", with {} more playing under MPI", link->cores() - link->threads())
          : "");
}

std::string shell_word(const std::string& text) {
  return text.find_first_of(" \t\"$&()*;<>?[]|") == std::string::npos ? text : "'" + text + "'";
}

std::string closing_lines(const Trainer& trainer, const RunSetup& setup, bool was_finished) {
  const Totals& totals = trainer.totals();
  const std::string folder = shell_word(setup.folder.string());
  std::string text =
      fmt::format("{} {} games, {} positions and {} steps in {}.\n",
                  was_finished         ? "This run is already finished:"
                  : trainer.finished() ? "Finished:"
                                       : "Stopped and saved:",
                  totals.games, totals.positions, totals.steps, clock_text(totals.seconds));
  if (!trainer.finished())
    return text + fmt::format("To finish it:\n  {} train --out {}\n", program_name(), folder);
  if (totals.steps < Plan::kWarmUpSteps)
    text += "That is too few steps to have learned much: the rate was still warming up.\n";
  if (const auto& probe = trainer.final_probe()) {
    text += fmt::format(
        "With {} simulations a move it scores {} against baseline,depth={} over {} games: Elo "
        "{}.\n",
        setup.settings.probe.simulations, share_text(probe->score()), setup.settings.probe.depth,
        probe->games, elo_text(probe->elo()));
  }
  return text + fmt::format(
                    "Next, play it, rate its checkpoints, or extend it:\n  {0} play {1}\n  {0} "
                    "eval {1}\n  {0} train --out {1} --time 5m\n",
                    program_name(), folder);
}

/// `link` is null outside MPI.
void learn(const Arguments& arguments, Link* link) {
  const Alarm alarm(INFINITY, [link, &interrupted = interruption()] {
    return interrupted || (link != nullptr && link->closed());
  });
  const std::atomic<bool>& stop = alarm.flag();
  std::signal(SIGPIPE, SIG_IGN);  // Ctrl-C also ends a `tee` that reads us, and we have yet to save
  const RunSetup setup = set_up_run(arguments, link != nullptr ? link->cores() : 0);
  if (link != nullptr && !setup.settings.learner.data.empty())
    throw UsageError("a run on saved samples has no use for more ranks");
  std::optional<TrainingView> view(setup.settings.probe);
  Trainer trainer(setup.rules, setup.settings, setup.folder, setup.budget,
                  {[&](const Metrics& metrics) { view->show(metrics); }, print_warning},
                  setup.initial ? &*setup.initial : nullptr);
  const bool was_finished = trainer.finished();
  if (!was_finished) {
    print_note(fmt::format("{} {} in {} for {} on {}. Ctrl-C saves and stops.",
                           trainer.totals().games > 0 ? "Resuming" : "Training",
                           setup.rules->info().label(), setup.folder.string(),
                           length_text(trainer.plan(), trainer.totals()),
                           hardware_text(trainer, setup.settings, link)));
    if (link != nullptr) {
      Dispatcher players(*link, setup.rules->info(), setup.settings.max_staleness);
      trainer.train(players, stop);
    } else {
      trainer.train(stop);
    }
  }
  view.reset();
  const std::string closing = closing_lines(trainer, setup, was_finished);
  if (!arguments.json()) return fmt::print("{}", closing);
  print_note(closing);
  const Totals& totals = trainer.totals();
  Json json{{"games", totals.games},
            {"positions", totals.positions},
            {"steps", totals.steps},
            {"seconds", totals.seconds},
            {"model", RunFolder(setup.folder).model().string()},
            {"finished", trainer.finished()}};
  if (const auto& probe = trainer.final_probe()) put_estimate(json, "score", probe->score());
  print_json(json);
}

int run_train(const Arguments& arguments) {
  if (arguments.has("--list-settings")) {
    fmt::print("{}", settings_table());
    return 0;
  }
  // A rank that died of the signal would make the launcher kill rank 0 before it has saved.
  const std::atomic<bool>& stop = interruption();
  std::unique_ptr<Link> link = join_mpi_job(arguments.has("--threads") ? arguments.threads() : 0);
  if (link && link->ranks() == 1) {
    print_warning("MPI finds no other rank, so this one trains alone");
    std::exchange(link, nullptr)->close();
  }
  if (!link) {
    learn(arguments, nullptr);
    return 0;
  }
  // A rank that fails leaves without closing, and the launcher then ends the others. One that is
  // stopped closes, which stops rank 0 too, and waits until that has saved.
  tbb::task_arena(link->threads()).execute([&] {
    if (link->rank() > 0) play_for_learner(*link, stop);
    if (link->rank() == 0) learn(arguments, link.get());
  });
  std::fflush(stdout);
  link->close();
  return 0;
}

}  // namespace

Command train_command() {
  return {"train",
          "Train a network by self-play, or resume or extend a run",
          {"", "--time 2m --seed 2 --out runs/second", "--game kalah",
           "configs/checkers.toml --set network.width=512 --out runs/wide"},
          {{{"CONFIG", "PATH", "A TOML file of settings, or the name of one in configs/"},
            {"--out", "DIR", "The run folder (default: runs/GAME)"},
            {"--time", "TIME", "How long to train; on a finished run, how much longer"},
            {"--games", "N", "The same as a number of games"},
            {"--set", "KEY=VALUE", "Override a setting", Option::kRepeated},
            {"--init", "MODEL", "Start a new run from this model's weights and recipe"},
            {"--data", "DIR", "Learn from the samples of selfplay or of a run, and play no games"},
            {"--list-settings", "", "Describe every setting, and train nothing"},
            encoding_option(),
            device_option(),
            threads_option(),
            seed_option(),
            json_option()},
           game_options()},
          run_train};
}

}  // namespace kingmaker

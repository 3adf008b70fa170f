#include <csignal>

#include "app/command.hpp"
#include "app/console.hpp"
#include "arena/reports.hpp"
#include "train/job.hpp"
#include "train/probe.hpp"

namespace kingmaker {
namespace {

/// A table with a row that stays for each score, and the latest row live below it.
class TrainingView {
 public:
  explicit TrainingView(const ProbeSettings& probe) : probe_(probe) {}

  void show(const Metrics& metrics) {
    if (!std::exchange(headed_, true)) {
      line_.keep(fmt::format(kColumns, "done", "left", "games", "positions/s", "busy", "limit",
                             "value", "policy") +
                 fmt::format("  score against depth {}", probe_.depth));
    }
    const auto loss = [&](double Losses::*member) {
      return metrics.losses ? fmt::format("{:.3f}", *metrics.losses.*member) : "-";
    };
    const std::string row = fmt::format(
        kColumns, clock_text(metrics.totals.seconds), clock_text(metrics.seconds_left),
        count_text(static_cast<double>(metrics.totals.games)),
        count_text(metrics.positions_per_second), fmt::format("{:.0f}%", 100 * metrics.load.busy),
        metrics.load.limit(), loss(&Losses::value), loss(&Losses::policy));
    if (metrics.lag && metrics.lag->dropped_games > 0 && !std::exchange(warned_, true))
      print_warning("a slow rank's games were dropped as stale; see cluster.max_staleness");
    if (!metrics.probe) return line_.show(row);
    if (std::exchange(opponent_steps_, metrics.probe_opponent_steps) != opponent_steps_) {
      line_.keep(fmt::format("It has won every game, so from here the score is against {}.",
                             opponent_text(probe_, opponent_steps_)));
    }
    line_.keep(fmt::format("{}  {:3.0f}% of {} games", row, 100 * metrics.probe->mean,
                           metrics.probe_games));
  }

 private:
  static constexpr std::string_view kColumns = "{:>8}{:>8}{:>7}{:>12}{:>5}{:>8}{:>7}{:>7}";

  ProbeSettings probe_;
  int64_t opponent_steps_ = 0;
  ProgressLine line_{15};
  bool headed_ = false;
  bool warned_ = false;
};

std::string length_text(const Plan& plan, const Totals& totals) {
  return plan.budget.in_games ? fmt::format("{:.0f} games", plan.left(totals))
                              : clock_text(plan.left(totals));
}

/// `plugins` are the options that the next commands need again.
std::string closing_lines(const RunReport& run, const std::string& plugins) {
  const Totals& totals = run.totals;
  const RunSetup& setup = run.setup;
  const std::string folder = shell_word(setup.folder.string()) + plugins;
  std::string text =
      fmt::format("{} {} games, {} positions and {} steps in {}.\n",
                  run.was_finished ? "This run is already finished:"
                  : run.finished   ? "Finished:"
                                   : "Stopped and saved:",
                  totals.games, totals.positions, totals.steps, clock_text(totals.seconds));
  if (!run.finished)
    return text + fmt::format("To finish it:\n  {} train --out {}\n", program_name(), folder);
  if (totals.steps < Plan::kWarmUpSteps)
    text += "That is too few steps to have learned much: the rate was still warming up.\n";
  if (const auto& score = run.final_score) {
    const MatchResult& probe = score->match;
    text += fmt::format(
        "With {} simulations a move it scores {} against {} over {} games: Elo "
        "{}.\n",
        setup.settings.probe.simulations, share_text(probe.score()),
        opponent_text(setup.settings.probe, score->opponent_steps), probe.games,
        elo_text(probe.elo()));
  }
  return text + fmt::format(
                    "Next, play it, rate its checkpoints, or extend it:\n  {0} play {1}\n  {0} "
                    "eval {1}\n  {0} train --out {1} --time 5m\n",
                    program_name(), folder);
}

void report_end(const RunReport& run, const Arguments& arguments) {
  const std::string plugins = arguments.plugin_words();
  if (!arguments.json()) return fmt::print("{}", closing_lines(run, plugins));
  print_note(closing_lines(run, plugins));
  Json json{{"games", run.totals.games},
            {"positions", run.totals.positions},
            {"steps", run.totals.steps},
            {"seconds", run.totals.seconds},
            {"model", RunFolder(run.setup.folder).model().string()},
            {"finished", run.finished}};
  if (const auto& score = run.final_score) {
    put_estimate(json, "score", score->match.score());
    if (score->opponent_steps > 0) json["score_opponent_steps"] = score->opponent_steps;
  }
  print_json(json);
}

int run_train(const Arguments& arguments) {
  if (arguments.has("--list-settings")) {
    fmt::print("{}", settings_table());
    return 0;
  }
  std::signal(SIGPIPE, SIG_IGN);  // Ctrl-C also ends a `tee` that reads us, and we have yet to save
  std::optional<TrainingView> view;
  TrainingJob job{{arguments.text("CONFIG"), arguments.encoding(), arguments.settings(),
                   arguments.text("--init"), arguments.text("--out"), arguments.plugin_game},
                  arguments.has("--threads") ? arguments.threads() : 0};
  job.on_start = [&](const RunReport& run) {
    view.emplace(run.setup.settings.probe);
    print_note(fmt::format("{} {} in {} for {} on {}. Ctrl-C saves and stops.",
                           run.totals.games > 0 ? "Resuming" : "Training",
                           run.setup.rules->info().label(), run.setup.folder.string(),
                           length_text(run.plan, run.totals), run.hardware));
  };
  job.on_progress = [&](const Metrics& metrics) {
    arguments.has("--json-progress") ? print_json_progress(progress_json(metrics))
                                     : view->show(metrics);
  };
  job.on_end = [&](const RunReport& run) {
    view.reset();
    report_end(run, arguments);
    std::fflush(stdout);
  };
  run_training(job, interruption(), console());
  return 0;
}

}  // namespace

Command train_command() {
  return {"train",
          "Train a network by self-play, or resume or extend a run",
          {"", "--time 2m --seed 2 --out runs/second", "--game NAME",
           "mine.toml --set network.width=512 --out runs/wide"},
          {{{"CONFIG", "PATH", "A TOML file of settings, or the name of one in configs/"},
            {"--out", "DIR", "The run folder (default: runs/GAME)"},
            {"--time", "TIME", "How long to train; on a finished run, how much longer"},
            {"--games", "N", "The same as a number of games"},
            {"--set", "KEY=VALUE", "Override a setting", Option::kRepeated},
            {"--init", "MODEL",
             "Start a new run from this model's weights and recipe, or as its student"},
            {"--data", "DIR", "Learn from the samples of selfplay or of a run, and play no games"},
            {"--list-settings", "", "Describe every setting, and train nothing"},
            kEncodingOption,
            kDeviceOption,
            kThreadsOption,
            kSeedOption,
            kJsonOption,
            kJsonProgressOption},
           game_options()},
          run_train};
}

}  // namespace kingmaker

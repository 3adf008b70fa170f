#include "train/experiment/experiment.hpp"

#include <algorithm>
#include <csignal>

#include "app/command.hpp"
#include "app/console.hpp"

namespace kingmaker {
namespace {

std::string forecast_text(const Forecast& forecast) {
  if (forecast.trials_left == 0) return "Every trial is done.";
  const std::string sight =
      forecast.margin >= kEloLimit
          ? "So few seeds give no interval, but you can add more later."
          : fmt::format(
                "Expect intervals of about ±{:.0f} Elo, which find a difference of {:.0f} four "
                "times in five, going by {}.",
                forecast.margin, forecast.resolution,
                forecast.measured ? "the seeds so far" : "how much seeds usually differ");
  return fmt::format("{} arms of {} with {} seeds: {} runs to go, {} at a time. {}\n{}",
                     forecast.arms, forecast.game, forecast.seeds, forecast.trials_left,
                     forecast.workers,
                     forecast.seconds_left
                         ? fmt::format("That takes about {}.", clock_text(*forecast.seconds_left))
                         : "The first seed will show how long that takes.",
                     sight);
}

Json forecast_json(const Forecast& forecast) {
  return {{"trials_left", forecast.trials_left},
          {"seconds_left", forecast.seconds_left ? Json(*forecast.seconds_left) : Json()},
          {"margin", forecast.margin},
          {"resolution", forecast.resolution}};
}

std::string progress_text(const Forecast& forecast, const ExperimentReport& report) {
  std::string text = fmt::format("{} runs to go", forecast.trials_left);
  if (forecast.seconds_left) text += ", about " + clock_text(*forecast.seconds_left);
  for (size_t index = 1; index < report.arms.size(); ++index) {
    const Finding& finding = report.arms[index].finding;
    if (finding.elo.high < kEloLimit)
      text += fmt::format("; {} {:+.0f} ±{:.0f}", report.arms[index].name, finding.elo.mean,
                          finding.elo.high - finding.elo.mean);
  }
  return text;
}

std::string verdict_text(const ArmReport& arm, bool finished) {
  if (arm.finding.stopped_early) return "worse; stopped early";
  const bool looked = finished && arm.finding.elo.high < kEloLimit;
  return arm.verdict() == "undecided" && looked ? "no difference found" : arm.verdict();
}

void print_arms(const ExperimentReport& report, const std::string& plugins) {
  size_t width = 3;
  for (const ArmReport& arm : report.arms) width = std::max(width, arm.name.size());
  constexpr std::string_view kRow = "{:<{}} {:>5} {:>6} {:>9}  {:<24} {:<23} {}\n";
  fmt::print(kRow, "arm", width, "seeds", "games", "positions", "Elo against the first",
             "worth in training time", "verdict");
  for (const ArmReport& arm : report.arms) {
    const bool first = &arm == report.arms.data();
    const std::string worth = arm.worth && !first
                                  ? fmt::format("×{:.2f} ({:.2f} to {:.2f})", arm.worth->mean,
                                                arm.worth->low, arm.worth->high)
                                  : "";
    const std::string elo =
        arm.finding.elo.high < kEloLimit ? elo_text(arm.finding.elo) : "too few seeds";
    fmt::print(
        kRow, arm.name, width, arm.finding.seeds, first ? "" : std::to_string(arm.games),
        count_text(arm.positions), first ? "" : elo, worth,
        first && arm.failure.empty() ? "" : verdict_text(arm, arm.finding.seeds == report.seeds));
  }
  fmt::print(
      "\nThe intervals are across seeds, and all hold at once 19 times in 20, whenever you "
      "stop.\nRuns played with "
      "{}.\n",
      report.play);
  if (report.elo_per_doubling && report.elo_per_doubling->low > 0) {
    fmt::print("Against half of its own training, the first arm gains {} Elo.\n",
               elo_text(*report.elo_per_doubling));
  } else {
    fmt::print("The first arm's halved runs do not yet show what more training time is worth.\n");
  }
  fmt::print("Results: {}, .json and .svg\n",
             ExperimentFolder(report.folder).results(".csv").string());
  fmt::print("{}:\n  {} experiment --out {}{}\n",
             report.finished ? "For more seeds" : "To finish it", program_name(),
             shell_word(report.folder.string()) + plugins,
             report.finished ? fmt::format(" --seeds {}", 2 * report.seeds) : "");
}

int run_experiment_command(const Arguments& arguments) {
  std::signal(SIGPIPE, SIG_IGN);
  ExperimentRequest request{
      .program = {std::filesystem::read_symlink("/proc/self/exe"), arguments.list("--plugin")},
      .out = arguments.text("--out"),
      .file = arguments.text("FILE"),
      .encoding = arguments.encoding(),
      .overrides = arguments.settings(),
      .varied = arguments.list("--vary"),
      .fallback_game = arguments.plugin_game,
      .stop = &interruption()};
  if (arguments.has("--time") && arguments.has("--games"))
    throw UsageError("give the runs a time or a number of games, not both");
  std::erase_if(request.overrides,
                [](const Assignment& each) { return each.origin == "--threads"; });
  for (const std::string flag : {"--seeds", "--play"}) {
    if (arguments.has(flag))
      request.overrides.push_back({"experiment." + flag.substr(2), arguments.text(flag), flag});
  }
  if (arguments.has("--no-early-stop"))
    request.overrides.push_back({"experiment.early_stop", "false", "--no-early-stop"});

  if (arguments.has("--plan")) {
    const Forecast plan = plan_experiment(request, console());
    arguments.json() ? print_json(forecast_json(plan)) : fmt::print("{}\n", forecast_text(plan));
    return 0;
  }
  std::optional<ProgressLine> line(30);
  request.on_start = [](const Forecast& forecast) { print_note(forecast_text(forecast)); };
  request.on_progress = [&](const Forecast& forecast, const ExperimentReport& so_far) {
    arguments.has("--json-progress") ? print_json_progress(forecast_json(forecast))
                                     : line->show(progress_text(forecast, so_far));
  };
  const ExperimentReport report = run_experiment(request, console());
  line.reset();
  arguments.json() ? print_json(results_json(report))
                   : print_arms(report, arguments.plugin_words());
  return std::ranges::all_of(report.arms, &std::string::empty, &ArmReport::failure) ? 0 : 1;
}

}  // namespace

Command experiment_command() {
  return {"experiment",
          "Train several recipes with many seeds, and tell which is stronger",
          {"--vary search.simulations=32,16 --seeds 12 --time 30s --out runs/simulations",
           "mine.toml --out runs/mine", "--out runs/simulations --seeds 24"},
          {{{"FILE", "PATH", "A config, which may also have [experiment], [vary] and [[arm]]"},
            {"--out", "DIR", "The experiment's folder, on which any number of processes may work",
             Option::kRequired},
            {"--vary", "KEY=A,B",
             "An arm for each value of a setting, or of config, init or program (another build, or "
             "this)",
             Option::kRepeated},
            {"--seeds", "N", "Runs of each arm (default: 8)"},
            {"--seed", "N", "The first seed (default: 1)"},
            {"--time", "TIME", "The processor time of each run (default: 30s)"},
            {"--games", "N", "The same as a number of games, for a change that leaves speed alone"},
            {"--set", "KEY=VALUE", "A setting of every arm", Option::kRepeated},
            {"--play", "KEY=VALUE,...",
             "The options of the players that rate the runs (default: time=0.25ms)"},
            {"--no-early-stop", "", "Give even an arm that is clearly behind all its seeds"},
            {"--plan", "", "Only say how long it would take and what it could see"},
            kEncodingOption,
            kThreadsOption,
            kJsonOption,
            kJsonProgressOption},
           game_options()},
          run_experiment_command};
}

}  // namespace kingmaker

#include "train/experiment/report.hpp"

#include <algorithm>
#include <cmath>

namespace kingmaker {
namespace {

std::vector<const Trial*> rated_trials(const Trials& trials, int arm, int seeds) {
  std::vector<const Trial*> rated;
  for (const auto& [id, trial] : trials) {
    if (id.arm == arm && id.seed < seeds && trial.rated()) rated.push_back(&trial);
  }
  return rated;
}

std::vector<PlotPoint> curve_of(const std::string& name, const std::vector<const Trial*>& trials,
                                double risk) {
  std::map<int, std::pair<std::vector<double>, std::vector<double>>, std::greater<>> stages;
  for (const Trial* trial : trials) {
    for (const Measurement& each : trial->measurements) {
      stages[each.halvings].first.push_back(each.seconds);
      stages[each.halvings].second.push_back(each.elo);
    }
  }
  std::vector<PlotPoint> curve;
  for (const auto& [halvings, stage] : stages) {
    if (2 * stage.first.size() > trials.size())
      curve.push_back({mean_of_seeds(stage.first).mean, mean_of_seeds(stage.second, risk), name});
  }
  return curve;
}

std::optional<Estimate> gain_of_doubling(const std::vector<const Trial*>& halved) {
  if (halved.size() < 2) return std::nullopt;
  std::vector<double> gains;
  gains.reserve(halved.size());
  for (const Trial* trial : halved) gains.push_back(-trial->measurements.back().elo);
  return mean_of_seeds(gains);
}

/// The interval allows for the doubt in both. Beyond three doublings either way, what one is worth
/// says nothing.
Estimate worth_of(const Estimate& elo, const Estimate& per_doubling) {
  const double doublings = elo.mean / per_doubling.mean;
  const double margin =
      std::hypot(elo.high - elo.mean, doublings * (per_doubling.high - per_doubling.mean)) /
      per_doubling.mean;
  const auto times = [](double count) { return std::exp2(std::clamp(count, -3.0, 3.0)); };
  return {times(doublings), times(doublings - margin), times(doublings + margin)};
}

void put(Json& object, const std::string& key, const std::optional<Estimate>& estimate) {
  object[key] = estimate ? Json(estimate->mean) : Json();
  object[key + "_low"] = estimate ? Json(estimate->low) : Json();
  object[key + "_high"] = estimate ? Json(estimate->high) : Json();
}

std::string arms_csv(const ExperimentReport& report) {
  std::string csv =
      "name,seeds,games,seconds,positions,elo,elo_low,elo_high,worth,worth_low,worth_high,"
      "verdict\n";
  for (const ArmReport& arm : report.arms) {
    const Estimate& elo = arm.finding.elo;
    csv += fmt::format(
        "{},{},{},{:.1f},{:.0f},{:.1f},{:.1f},{:.1f},{},{}\n", csv_field(arm.name),
        arm.finding.seeds, arm.games, arm.seconds, arm.positions, elo.mean, elo.low, elo.high,
        arm.worth
            ? fmt::format("{:.3f},{:.3f},{:.3f}", arm.worth->mean, arm.worth->low, arm.worth->high)
            : ",,",
        &arm == report.arms.data() ? "" : arm.verdict());
  }
  return csv;
}

std::string trials_csv(const Design& design, const Trials& trials) {
  std::string csv = "arm,seed,seconds,elo,games,run_seconds,run_games,run_positions\n";
  for (const auto& [id, trial] : trials) {
    for (const Measurement& each : trial.measurements) {
      csv +=
          fmt::format("{},{},{:.1f},{:.1f},{},{:.1f},{},{}\n", csv_field(arm_name(design, id.arm)),
                      design.first_seed + id.seed, each.seconds, each.elo, each.games,
                      trial.work.seconds, trial.work.games, trial.work.positions);
    }
  }
  return csv;
}

}  // namespace

Inquiry inquiry_of(const Design& design) {
  return {static_cast<int>(design.arms.size()) - 1, design.seeds, design.early_stop};
}

Finding finding_for(const Design& design, const Trials& trials, int arm) {
  std::vector<std::optional<double>> leads(design.seeds);
  for (const auto& [id, trial] : trials) {
    if (id.arm == arm && id.seed < design.seeds && trial.rated())
      leads[id.seed] = trial.measurements.back().elo;
  }
  return inquiry_of(design).judge(leads);
}

std::string ArmReport::verdict() const {
  if (!failure.empty()) return "failed";
  if (finding.better()) return "better";
  return finding.worse() ? "worse" : "undecided";
}

void summarise(const Design& design, const Trials& trials, ExperimentReport& report) {
  report.elo_per_doubling = gain_of_doubling(rated_trials(trials, TrialId::kHalved, design.seeds));
  for (int index = 0; index < std::ssize(design.arms); ++index) {
    ArmReport arm{design.arms[index].name, finding_for(design, trials, index)};
    if (index == 0) arm.finding.elo = {};
    const auto rated =
        rated_trials(trials, index, arm.finding.stopped_early ? arm.finding.seeds : design.seeds);
    for (const Trial* trial : rated) {
      arm.games += trial->measurements.back().games;
      arm.seconds += trial->work.seconds / static_cast<double>(rated.size());
      arm.positions +=
          static_cast<double>(trial->work.positions) / static_cast<double>(rated.size());
    }
    arm.curve = curve_of(arm.name, rated, inquiry_of(design).risk());
    // The first arm's end is level with itself, however few its seeds.
    if (index == 0 && !arm.curve.empty()) arm.curve.back().value = {};
    if (report.elo_per_doubling && report.elo_per_doubling->low > 0 && rated.size() > 1 &&
        arm.finding.elo.high < kEloLimit)
      arm.worth = worth_of(arm.finding.elo, *report.elo_per_doubling);
    report.arms.push_back(std::move(arm));
  }
}

Json results_json(const ExperimentReport& report) {
  Json json{{"game", report.game},
            {"play", report.play},
            {"seeds", report.seeds},
            {"finished", report.finished},
            {"folder", report.folder.string()}};
  put(json, "elo_per_doubling", report.elo_per_doubling);
  for (const ArmReport& arm : report.arms) {
    Json row{{"name", arm.name}, {"seeds", arm.finding.seeds}};
    put(row, "elo", arm.finding.elo);
    put(row, "worth", arm.worth);
    row.update({{"verdict", &arm == report.arms.data() ? Json() : Json(arm.verdict())},
                {"stopped_early", arm.finding.stopped_early},
                {"failure", arm.failure.empty() ? Json() : Json(arm.failure)},
                {"deviation", arm.finding.deviation},
                {"games", arm.games},
                {"seconds", arm.seconds},
                {"positions", arm.positions},
                {"curve", Json::array()}});
    for (const PlotPoint& point : arm.curve) {
      Json stage{{"seconds", point.effort}};
      put(stage, "elo", point.value);
      row["curve"].push_back(stage);
    }
    json["arms"].push_back(row);
  }
  return json;
}

void write_results(const ExperimentReport& report, const Design& design, const Trials& trials) {
  const ExperimentFolder folder(report.folder);
  Plot plot{fmt::format("{}: strength against the first arm's finished run", report.game),
            "processor time of training", "Elo"};
  for (const ArmReport& arm : report.arms)
    plot.curves.push_back({fmt::format("{}, {} seeds", arm.name, arm.finding.seeds), arm.curve});
  write_file(folder.results(".json"), json_line(results_json(report)));
  write_file(folder.results(".csv"), arms_csv(report));
  write_file(folder.results(".svg"), plot_svg(plot));
  write_file(folder.trials_table(), trials_csv(design, trials));
}

}  // namespace kingmaker

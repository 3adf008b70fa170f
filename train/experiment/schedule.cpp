#include "train/experiment/schedule.hpp"

#include <algorithm>

#include "io/json.hpp"
#include "io/json_limits.hpp"

namespace kingmaker {

void Schedule::reload(TrialId id) {
  if (trials_.contains(id) && trials_.at(id).rated()) return;
  if (auto trial = folder_.load(id)) trials_[id] = std::move(*trial);
}

void Schedule::refresh() {
  design_.seeds = std::max(design_.seeds, folder_.load_design().value_or(Design{.seeds = 0}).seeds);
  for (int seed = 0; seed < design_.seeds; ++seed) {
    for (int arm = TrialId::kHalved; arm < std::ssize(design_.arms); ++arm) reload({arm, seed});
  }
}

std::vector<TrialId> Schedule::remaining() const {
  if (failures_.contains(0)) return {};
  const auto arms = static_cast<int>(design_.arms.size());
  std::vector<int> seeds(arms);  // the first arm needs as many as any other
  for (int arm = 1; arm < arms; ++arm) {
    if (failures_.contains(arm)) continue;
    const Finding finding = finding_for(design_, trials_, arm);
    seeds[arm] = finding.stopped_early ? finding.seeds : design_.seeds;
    seeds[0] = std::max(seeds[0], seeds[arm]);
  }
  std::vector<TrialId> ids;
  const auto add = [&](TrialId id) {
    if (!trials_.contains(id) || !trials_.at(id).rated()) ids.push_back(id);
  };
  for (int seed = 0; seed < seeds[0]; ++seed) {
    for (int turn = 0; turn < arms; ++turn) {
      if (const int arm = (seed + turn) % arms; seed < seeds[arm]) add({arm, seed});
    }
    // A doubling is worth much, so a few seeds measure it.
    if ((seed < 4 || seed % 8 == 7) && !failures_.contains(TrialId::kHalved))
      add({TrialId::kHalved, seed});
  }
  return ids;
}

std::optional<Schedule::Task> Schedule::claim() {
  for (const TrialId id : remaining()) {
    Descriptor lock = try_lock_file(folder_.trial_file(id, ".lock"));
    if (!lock.is_open()) continue;
    reload(id);  // its last holder may have just finished
    if (!trials_.contains(id)) return Task{id, std::nullopt, std::move(lock)};
    if (!trials_.at(id).rated() && trials_.contains({0, id.seed}))
      return Task{id, trials_.at(id), std::move(lock)};
  }
  return std::nullopt;
}

ExperimentReport report_so_far(const ExperimentFolder& folder) {
  constexpr size_t kMaxResultsBytes = 1 << 20;
  const std::optional<Design> design = folder.load_design();
  if (!design) throw Error("{} holds no experiment", folder.root().string());
  Schedule schedule(folder, *design);
  schedule.refresh();
  ExperimentReport report{.game = "",
                          .play = "",
                          .seeds = schedule.design().seeds,
                          .finished = schedule.remaining().empty(),
                          .folder = folder.root()};
  summarise(schedule.design(), schedule.trials(), report);
  if (!std::filesystem::exists(folder.results(".json"))) return report;
  const std::string text = read_file(folder.results(".json"), kMaxResultsBytes);
  require_json_limits(text);
  try {
    const Json written = Json::parse(text);
    written.at("game").get_to(report.game);
    written.at("play").get_to(report.play);
    for (size_t arm = 0; arm < report.arms.size() && !report.finished; ++arm) {
      if (const Json& failure = written.at("arms").at(arm).at("failure"); !failure.is_null())
        failure.get_to(report.arms[arm].failure);
    }
  } catch (const Json::exception&) {
    throw Error("its results.json is damaged");
  }
  return report;
}

}  // namespace kingmaker

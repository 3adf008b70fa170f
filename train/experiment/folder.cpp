#include "train/experiment/folder.hpp"

#include <algorithm>

#include "io/json_file.hpp"

namespace kingmaker {
namespace {

constexpr JsonFormat kTrialFormat{"kingmaker-trial", 1};

}  // namespace

std::string ExperimentFolder::name_of(TrialId id) {
  if (id.arm == TrialId::kHalved) return fmt::format("halved-seed-{}", id.seed + 1);
  return fmt::format("arm-{}-seed-{}", id.arm + 1, id.seed + 1);
}

bool ExperimentFolder::is_worked_on() const {
  std::error_code missing;
  return std::ranges::any_of(
      std::filesystem::directory_iterator(root_ / "trials", missing), [](const auto& entry) {
        return entry.path().extension() == ".lock" && is_locked(entry.path());
      });
}

std::optional<Design> ExperimentFolder::load_design() const {
  if (!std::filesystem::exists(design())) return std::nullopt;
  return make_design(
      parse_config_with_lists(read_file(design(), kMaxConfigBytes), design().string(), "UTF-8"),
      root_, {}, {});
}

void ExperimentFolder::require_fit(const Design& wanted) const {
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(root_, missing)) {
    if (entry.path().filename() == "lock" || is_pending_file(entry.path()) ||
        std::filesystem::exists(design()))
      continue;
    throw Error("{} holds other files and no experiment; choose another folder with --out",
                root_.string());
  }
  if (const std::string difference = first_difference(load_design().value_or(wanted), wanted);
      !difference.empty()) {
    throw UsageError(
        "{} holds an experiment whose {}; only its seeds can change, so choose another folder with "
        "--out",
        root_.string(), difference);
  }
}

Design ExperimentFolder::enrol(Design wanted) const {
  require_fit(wanted);
  make_folder(root_);
  const Descriptor held = lock();
  require_fit(wanted);  // another process may have begun one meanwhile
  const std::optional<Design> kept = load_design();
  if (kept && kept->seeds >= wanted.seeds) {
    wanted.seeds = kept->seeds;
  } else {
    write_file(design(), design_text(wanted));
  }
  make_folder(root_ / "trials");
  return wanted;
}

std::optional<Trial> ExperimentFolder::load(TrialId id) const {
  std::optional<Trial> trial;
  read_json_file(trial_file(id, ".json"), kTrialFormat, [&](const Json& file) {
    trial = {{file.at("games").get<int64_t>(), file.at("positions").get<int64_t>(),
              file.at("steps").get<int64_t>(), file.at("seconds").get<double>()},
             file.at("build").get<std::string>()};
    for (const Json& each : file.at("measurements")) {
      trial->measurements.push_back({each.at("halvings").get<int>(),
                                     each.at("seconds").get<double>(), each.at("elo").get<double>(),
                                     each.at("games").get<int>()});
    }
  });
  return trial;
}

void ExperimentFolder::save(TrialId id, const Trial& trial) const {
  Json file{{"games", trial.work.games}, {"positions", trial.work.positions},
            {"steps", trial.work.steps}, {"seconds", trial.work.seconds},
            {"build", trial.build},      {"measurements", Json::array()}};
  for (const auto& [halvings, seconds, elo, games] : trial.measurements)
    file["measurements"].push_back(
        {{"halvings", halvings}, {"seconds", seconds}, {"elo", elo}, {"games", games}});
  write_json_file(trial_file(id, ".json"), kTrialFormat, file);
}

}  // namespace kingmaker

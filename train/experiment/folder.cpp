#include "train/experiment/folder.hpp"

#include <algorithm>

#include "io/compression.hpp"
#include "io/json.hpp"
#include "players/models.hpp"
#include "train/sample_folder.hpp"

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

void ExperimentFolder::note_seconds_left(double seconds) const {
  write_file(root_ / "trials" / "end", std::to_string(std::time(nullptr) + std::llround(seconds)));
}

std::optional<double> ExperimentFolder::seconds_left() const {
  const auto end = to_integer(start_of_file(root_ / "trials" / "end", 32));
  if (!end) return std::nullopt;
  return std::max(0.0, std::difftime(*end, std::time(nullptr)));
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

std::string checksum_text(const Path& path) {
  constexpr size_t kMaxFileBytes = size_t{1} << 30;
  uint32_t sum = 0;
  for (const Path& file :
       std::filesystem::is_directory(path) ? SampleFolder(path).shards() : std::vector{path})
    sum = checksum(read_file(file, kMaxFileBytes), sum);
  return fmt::format("{:08x}", sum);
}

Path Inputs::kept(const Path& original, std::string_view extension) const {
  return std::filesystem::absolute(folder_.root()) / "inputs" /
         fmt::format("{:08x}{}", checksum(original.string()), extension);
}

/// Where all arms have this program, a new build changes both runs of a seed alike.
std::vector<Path> Inputs::fixed_paths(const Arm& arm) const {
  const auto names_program = [](const Arm& each) { return !each.value("program").empty(); };
  std::vector<Path> paths;
  if (std::ranges::any_of(design_.arms, names_program))
    paths.emplace_back(names_program(arm) ? Path(arm.value("program")) : own_program_);
  if (!arm.value("learner.data").empty()) paths.emplace_back(arm.value("learner.data"));
  return paths;
}

void Inputs::keep(const Notices& notices) const {
  const Descriptor held = folder_.lock();
  const auto is_new = [](const Path& path) {
    make_folder(path.parent_path());
    return !std::filesystem::exists(path);
  };
  for (const Arm& arm : design_.arms) {
    const std::string init = arm.value("init");
    if (!init.empty() && init != "shipped" && is_new(kept(init, ".safetensors")))
      save_model(load_model_or_run(init, notices), kept(init, ".safetensors"));
    for (const Path& path : fixed_paths(arm)) {
      if (is_new(kept(path, ".txt"))) write_file(kept(path, ".txt"), checksum_text(path));
    }
  }
}

std::string Inputs::init_of(const Arm& arm) const {
  const Path copy = kept(arm.value("init"), ".safetensors");
  return std::filesystem::exists(copy) ? copy.string() : arm.value("init");
}

std::optional<Path> Inputs::changed_for(const Arm& arm) const {
  for (const Path& path : fixed_paths(arm)) {
    if (start_of_file(kept(path, ".txt"), 64) != checksum_text(path)) return path;
  }
  return std::nullopt;
}

}  // namespace kingmaker

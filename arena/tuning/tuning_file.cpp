#include "arena/tuning/tuning_file.hpp"

#include <algorithm>

#include "io/error.hpp"
#include "io/json_file.hpp"

namespace kingmaker {
namespace {

constexpr JsonFormat kTuningFormat{"kingmaker-tuning", 1};

}  // namespace

void load_tuning(const Path& path, TuningState& state) {
  read_json_file(path, kTuningFormat, [&](const Json& file) {
    if (const auto subject = file.at("subject").get<std::string>(); subject != state.subject)
      throw UsageError(
          "{} is the tuning of another player or other parameters; choose another file with --out",
          path.string());
    state.spsa.steps = std::max<int64_t>(file.at("steps").get<int64_t>(), 0);
    state.seconds_left = file.at("seconds_left").get<double>();
    state.budget = file.at("budget").get<double>();
    state.checked = file.at("checked").get<bool>();
    for (size_t index = 0; index < state.spsa.axes.size(); ++index) {
      SpsaAxis& axis = state.spsa.axes[index];
      axis.point = std::clamp(file.at("points").at(index).get<double>(), axis.low, axis.high);
      axis.mean = std::clamp(file.at("means").at(index).get<double>(), axis.low, axis.high);
    }
  });
}

void save_tuning(const Path& path, const TuningState& state) {
  Json file{{"subject", state.subject},
            {"steps", state.spsa.steps},
            {"seconds_left", state.seconds_left},
            {"budget", state.budget},
            {"checked", state.checked}};
  for (const SpsaAxis& axis : state.spsa.axes) {
    file["points"].push_back(axis.point);
    file["means"].push_back(axis.mean);
  }
  write_json_file(path, kTuningFormat, file);
}

}  // namespace kingmaker

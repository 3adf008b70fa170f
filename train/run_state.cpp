#include "train/run_state.hpp"

#include <array>
#include <nlohmann/json.hpp>

#include "io/error.hpp"
#include "io/json_limits.hpp"

namespace kingmaker {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Totals, games, positions, steps, seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Budget, in_games, amount)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plan, budget, origin, origin_share, warm_from)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RoundRange, first, end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunState, totals, plan, samples_owed, first_round, shards)

namespace {

constexpr FileFormat kStateFormat{"kingmaker-state", 1};
constexpr std::array<std::pair<std::string_view, Tensors LearnerState::*>, 3> kGroups{
    {{"weights/", &LearnerState::weights},
     {"first_moments/", &LearnerState::first_moments},
     {"second_moments/", &LearnerState::second_moments}}};

}  // namespace

std::string encode_state(const RunState& state) {
  TensorFile file{{{"progress", nlohmann::json(state).dump()}}, {}};
  for (const auto& [prefix, group] : kGroups) {
    for (const auto& [name, tensor] : state.learner.*group)
      file.tensors[std::string(prefix) + name] = tensor;
  }
  return encode_safetensors(file, kStateFormat);
}

RunState progress_in(const Metadata& metadata) {
  const std::string progress = TensorFile{metadata, {}}.entry("progress");
  require_json_limits(progress);
  try {
    return nlohmann::json::parse(progress).get<RunState>();
  } catch (const nlohmann::json::exception&) {
    throw Error("its record of progress is damaged");
  }
}

RunState decode_state(std::string_view bytes) {
  TensorFile file = decode_safetensors(bytes, kStateFormat);
  RunState state = progress_in(file.metadata);
  for (auto& [name, tensor] : file.tensors) {
    for (const auto& [prefix, group] : kGroups) {
      if (name.starts_with(prefix))
        std::swap((state.learner.*group)[name.substr(prefix.size())], tensor);
    }
  }
  return state;
}

}  // namespace kingmaker

#include "train/run_state.hpp"

#include <array>
#include <nlohmann/json.hpp>

#include "io/error.hpp"
#include "io/json_limits.hpp"
#include "io/text.hpp"

namespace kingmaker {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Totals, games, positions, steps, seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Budget, in_games, amount)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plan, budget, origin, origin_share, warm_from)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RoundRange, first, end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunState, totals, plan, samples_owed, first_round, shards)

namespace {

constexpr FileFormat kStateFormat{"kingmaker-state", 2};

/// Each group of tensors, with the prefix of its names.
template <class State>
auto groups_of(State& state) {
  return std::array{std::pair{"weights/", &state.learner.weights},
                    std::pair{"first_moments/", &state.learner.first_moments},
                    std::pair{"second_moments/", &state.learner.second_moments},
                    std::pair{"bases/", &state.learner.bases},
                    std::pair{"earlier_weights/", &state.earlier_weights}};
}

}  // namespace

std::string encode_state(const RunState& state) {
  TensorFile file{{{"progress", nlohmann::json(state).dump()}}, {}};
  file.metadata["earlier_positions"] = std::to_string(state.earlier_positions);
  for (const auto& [prefix, group] : groups_of(state)) {
    for (const auto& [name, tensor] : *group) file.tensors[prefix + name] = tensor;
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
  state.earlier_positions = to_integer(file.metadata["earlier_positions"]).value_or(0);
  for (auto& [name, tensor] : file.tensors) {
    for (const auto& [prefix, group] : groups_of(state)) {
      if (name.starts_with(prefix)) std::swap((*group)[name.substr(name.find('/') + 1)], tensor);
    }
  }
  return state;
}

}  // namespace kingmaker

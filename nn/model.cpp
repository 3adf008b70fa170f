#include "nn/model.hpp"

#include <algorithm>
#include <cmath>

#include "engine/catalog.hpp"
#include "engine/random.hpp"
#include "io/compression.hpp"
#include "io/error.hpp"
#include "io/text.hpp"
#include "nn/experts.hpp"
#include "nn/planes.hpp"

namespace kingmaker {
namespace {

/// Version 2 adds patterns, and version 3 experts and bytes. A model is written in the first that
/// holds it.
constexpr FileFormat kModelFormat{"kingmaker-model", 3};

bool needs_grid(const Architecture& sizes) { return sizes.residual() || sizes.patterned(); }

std::string variant_text(const std::string& game, const RuleOptions& rules) {
  return excerpt(rules.empty() ? game : fmt::format("{} ({})", game, options_text(rules)));
}

void require_tensor(const Model& model, const std::string& name,
                    const std::vector<int64_t>& shape) {
  const auto found = model.tensors.find(name);
  if (found == model.tensors.end() || found->second.shape != shape)
    throw Error("tensor '{}' is missing or has the wrong shape", name);
  if (!std::ranges::all_of(found->second.values, [](float x) { return std::isfinite(x); }))
    throw Error("tensor '{}' holds a number that is not finite", name);
}

void require_whole(const Model& model) {
  const Phases phases(model.tensors);
  for (const Parameter& parameter : parameters_of(model.architecture, model.encoding)) {
    for (int expert = 0; expert < phases.experts(); ++expert)
      require_tensor(model, phases.prefix(expert) + parameter.name, parameter.shape);
  }
}

int version_for(const Model& model) {
  const auto is_scale = [](const auto& entry) { return entry.first.ends_with(kScaleSuffix); };
  if (model.tensors.contains(Phases::kTensor) || std::ranges::any_of(model.tensors, is_scale))
    return 3;
  return model.architecture.patterned() ? 2 : 1;
}

}  // namespace

std::string Model::fingerprint() const {
  uint32_t sum = 0;
  for (const auto& entry : tensors) {
    const std::vector<float>& numbers = entry.second.values;
    sum = checksum({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(float)},
                   sum);
  }
  return fmt::format("{:08x}", sum);
}

Model untrained_model(const GameInfo& game, const Architecture& architecture, uint64_t seed) {
  Model model{game.name, game.options, game.encoding, architecture, {}};
  model.seed = seed;
  Random random(seed);
  for (const Parameter& parameter : parameters_of(architecture, game.encoding)) {
    std::vector<float> values(parameter.size());
    for (float& value : values) {
      value = parameter.initial_centre + (2 * random.uniform() - 1) * parameter.initial_range;
    }
    model.tensors[parameter.name] = {parameter.shape, std::move(values)};
  }
  return model;
}

SharedRules rules_of(const Model& model) {
  RuleOptions options = make_rules(model.game)->info().options;
  for (auto& [key, value] : options) {
    if (model.rules.contains(key)) value = model.rules.at(key);
  }
  return make_rules(model.game, options);
}

bool is_for(const Model& model, const GameInfo& game) {
  if (model.game != game.name) return false;
  return model.rules == game.options || (std::ranges::count(game_names(), game.name) > 0 &&
                                         rules_of(model)->info().options == game.options);
}

void require_fit(const Model& model, const GameInfo& game) {
  if (!is_for(model, game)) {
    throw Error("the model is for {}, not {}", variant_text(model.game, model.rules),
                variant_text(game.name, game.options));
  }
  const auto sizes = [](const Encoding& encoding) {
    return std::array{encoding.seats, encoding.features, encoding.policy_outputs,
                      encoding.policy_factors};
  };
  if (sizes(model.encoding) != sizes(game.encoding) ||
      (needs_grid(model.architecture) && model.encoding.grid != game.encoding.grid)) {
    throw Error("the model's inputs and outputs are not those of {}", game.name);
  }
}

std::string encode_model(const Model& model) {
  const Architecture& sizes = model.architecture;
  Metadata metadata{{"game", model.game},
                    {"rules", options_text(model.rules)},
                    {"architecture", sizes.kind},
                    {"hidden", std::to_string(sizes.hidden)},
                    {"seats", std::to_string(model.encoding.seats)},
                    {"features", std::to_string(model.encoding.features)},
                    {"policy_outputs", std::to_string(model.encoding.policy_outputs)},
                    {"policy_factors", std::to_string(model.encoding.policy_factors)},
                    {"games", std::to_string(model.trained.games)},
                    {"positions", std::to_string(model.trained.positions)},
                    {"steps", std::to_string(model.trained.steps)},
                    {"seconds", fmt::format("{:.3f}", model.trained.seconds)},
                    {"seed", std::to_string(model.seed)},
                    {"config", model.config}};
  if (!model.search.empty()) metadata["search"] = options_text(model.search);
  if (needs_grid(sizes)) {
    const Grid& grid = model.encoding.grid;
    metadata.insert({{"rows", std::to_string(grid.rows)},
                     {"columns", std::to_string(grid.columns)},
                     {"feature_cells", cells_text(grid.features)},
                     {"policy_cells", cells_text(grid.policy)}});
  }
  if (sizes.residual()) {
    metadata["blocks"] = std::to_string(sizes.blocks);
    metadata["channels"] = std::to_string(sizes.channels);
  } else {
    metadata["width"] = std::to_string(sizes.width);
  }
  if (sizes.patterned()) metadata["pattern_rows"] = std::to_string(sizes.pattern_rows);
  return encode_safetensors({metadata, model.tensors}, {kModelFormat.name, version_for(model)});
}

Model decode_model(std::string_view bytes) {
  TensorFile file = decode_safetensors(bytes, kModelFormat);
  const auto count = [&](const std::string& key) {
    return integer_between(key, file.entry(key), 0, INT64_MAX);
  };
  const auto size = [&](const std::string& key) {
    return static_cast<int>(integer_between(key, file.entry(key), 0, INT32_MAX));
  };
  Model model{file.entry("game"),
              parse_options(file.entry("rules")),
              {size("seats"), size("features"), size("policy_outputs"), size("policy_factors")},
              {.kind = file.entry("architecture"), .hidden = size("hidden")},
              std::move(file.tensors),
              {count("games"), count("positions"), count("steps"),
               to_real(file.entry("seconds")).value_or(0)},
              static_cast<uint64_t>(count("seed")),
              file.entry("config")};
  if (model.architecture.residual()) {
    model.architecture.blocks = size("blocks");
    model.architecture.channels = size("channels");
  } else if (model.architecture.kind == "mlp") {
    model.architecture.width = size("width");
    if (file.metadata.contains("pattern_rows"))
      model.architecture.pattern_rows = size("pattern_rows");
  }
  if (needs_grid(model.architecture)) {
    model.encoding.grid = {size("rows"), size("columns"), parse_cells(file.entry("feature_cells")),
                           parse_cells(file.entry("policy_cells"))};
  }
  if (file.metadata.contains("search")) model.search = parse_options(file.entry("search"));
  with_parameters({}, model.search);
  require_whole(model);
  return model;
}

void save_model(const Model& model, const Path& path) { write_file(path, encode_model(model)); }

Model load_model(const Path& path) {
  try {
    return decode_model(read_tensor_file(path));
  } catch (const NewerFormat& error) {
    throw NewerFormat("cannot load the model {}: {}", path.string(), error.what());
  } catch (const Error& error) {
    throw Error("cannot load the model {}: {}", path.string(), error.what());
  }
}

}  // namespace kingmaker

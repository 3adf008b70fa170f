#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "engine/rules.hpp"
#include "io/files.hpp"
#include "nn/architecture.hpp"
#include "nn/safetensors.hpp"

namespace kingmaker {

/// How much training lies behind a model or a run.
struct Totals {
  int64_t games = 0;
  int64_t positions = 0;
  int64_t steps = 0;
  double seconds = 0;
};

/// A network's weights, with the game that they are for and where they came from.
struct Model {
  std::string game;
  RuleOptions rules;
  Encoding encoding;
  Architecture architecture;
  Tensors tensors;
  Totals trained{};
  uint64_t seed = 0;
  std::string config{};     ///< The settings of the run that made it, as TOML.
  ParameterTexts search{};  ///< Values that were tuned for it, and take the place of the defaults.

  const std::vector<float>& values(const std::string& name) const {
    return tensors.at(name).values;
  }
  /// Identifies the weights, and nothing else about the model.
  std::string fingerprint() const;
};

Model untrained_model(const GameInfo& game, const Architecture& architecture, uint64_t seed);

/// The variant that a model was made for. An option that it lacks, because it is older, has its
/// default, and one that this release lacks is passed over.
SharedRules rules_of(const Model& model);
bool is_for(const Model& model, const GameInfo& game);
/// Throws unless the model was made for this game under these rules.
void require_fit(const Model& model, const GameInfo& game);

std::string encode_model(const Model& model);
Model decode_model(std::string_view bytes);
void save_model(const Model& model, const Path& path);
Model load_model(const Path& path);

}  // namespace kingmaker

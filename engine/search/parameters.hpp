// The constants of the searches on a network, which a player can set and `tune` can optimise. The
// baseline and the rollouts have none, since ratings rest on them.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "engine/search/tree_search.hpp"

namespace kingmaker {

/// parameter_declarations() gives each member its name, range and meaning.
struct SearchParameters {
  double cut_margin = 16;
  double cut_margin_per_ply = 15;
  double drop_margin = 15;
  double drop_margin_per_ply = 28;
  double calm_margin = 0.15;
  double threat_margin = 45;
  double reduction = 1.4;
  double reduction_per_ply = 0.025;
  double reduction_offset = -0.35;
  double deficit_reduction = 0.5;
  double lively_reduction = 0.6;
  double line_reduction = 0.7;
  double root_reduction = 0.5;
  double skip_depth = 1;
  double calm_cost = 1;
  double capture_cost = 0.5;
  double depth_step = 1.6;
  double grain = 6;
  double window = 6;

  double exploration = TreeSettings().exploration;
  double first_play_reduction = TreeSettings().first_play_reduction;
  double temperature = TreeSettings().temperature;

  TreeSettings tree_settings() const {
    return {.exploration = exploration,
            .first_play_reduction = first_play_reduction,
            .temperature = temperature,
            .keeps_tree = true};
  }
};

enum class SearchKind : uint8_t { kPolicy, kMcts, kAlphaBeta };

inline const std::vector<std::string> kSearchNames{"policy", "mcts", "alphabeta"};

inline std::string name_of(SearchKind search) { return kSearchNames[static_cast<size_t>(search)]; }

struct ParameterDeclaration {
  std::string_view name;
  SearchKind search;
  double SearchParameters::*member;
  double low;
  double high;
  /// Well above this size it is the ratio of two values that matters, and below it their
  /// difference.
  double scale;
  std::string_view help;
};

std::span<const ParameterDeclaration> parameter_declarations();

/// Values by name, as they are typed and stored.
using ParameterTexts = std::map<std::string, std::string>;

/// Takes from `texts` what names a parameter. Throws UsageError for a value out of range.
SearchParameters with_parameters(SearchParameters parameters, const ParameterTexts& texts);

/// The Markdown table of docs/tuning.md.
std::string parameters_table();

}  // namespace kingmaker

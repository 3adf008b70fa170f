#include "engine/search/parameters.hpp"

#include <array>

#include "io/error.hpp"
#include "io/text.hpp"

namespace kingmaker {

std::span<const ParameterDeclaration> parameter_declarations() {
  using P = SearchParameters;
  using enum SearchKind;
  static constexpr auto kDeclarations = std::to_array<ParameterDeclaration>({
      {"cut_margin", kAlphaBeta, &P::cut_margin, 0, 2000, 10,
       "A position whose score is this far above the window is not searched."},
      {"cut_margin_per_ply", kAlphaBeta, &P::cut_margin_per_ply, 0, 2000, 5,
       "What each ply of depth adds to that margin."},
      {"drop_margin", kAlphaBeta, &P::drop_margin, 0, 2000, 10,
       "A position whose score is this far below the window is searched one ply less."},
      {"drop_margin_per_ply", kAlphaBeta, &P::drop_margin_per_ply, 0, 2000, 5,
       "What each ply of depth adds to that margin."},
      {"calm_margin", kAlphaBeta, &P::calm_margin, 0, 4, 0.2,
       "The share of both margins that is left where the network is sure of a draw."},
      {"threat_margin", kAlphaBeta, &P::threat_margin, 0, 2000, 10,
       "A threat at the horizon is not answered if the score is this far from the window."},
      {"reduction", kAlphaBeta, &P::reduction, 0, 10, 0.1,
       "The plies taken from a move for each unit that its logit is below the best."},
      {"reduction_per_ply", kAlphaBeta, &P::reduction_per_ply, 0, 2, 0.02,
       "What each ply of depth adds to that."},
      {"reduction_offset", kAlphaBeta, &P::reduction_offset, -5, 5, 0.4,
       "The plies added to every reduction."},
      {"deficit_reduction", kAlphaBeta, &P::deficit_reduction, 0, 10, 0.3,
       "The plies added where the score is 100 or more below the window."},
      {"lively_reduction", kAlphaBeta, &P::lively_reduction, 0, 4, 0.2,
       "The share of a reduction that applies where a draw is out of the question."},
      {"line_reduction", kAlphaBeta, &P::line_reduction, 0, 4, 0.2,
       "The share of a reduction that applies along the expected line."},
      {"root_reduction", kAlphaBeta, &P::root_reduction, 0, 4, 0.2,
       "The share of a reduction that applies at the root."},
      {"skip_depth", kAlphaBeta, &P::skip_depth, -2, 1000, 1,
       "A move is not tried if its reduction exceeds the depth by this many plies."},
      {"calm_cost", kAlphaBeta, &P::calm_cost, 0, 10, 0.3,
       "The further plies that a move uses up where the network is sure of a draw."},
      {"capture_cost", kAlphaBeta, &P::capture_cost, 0.1, 4, 0.2,
       "The depth that a choice of captures uses up, over that of other moves."},
      {"depth_step", kAlphaBeta, &P::depth_step, 0.5, 8, 0.5,
       "The plies that each iteration adds, unless the player has a `depth`."},
      {"grain", kAlphaBeta, &P::grain, 1, 200, 3, "Scores are rounded to multiples of this."},
      {"window", kAlphaBeta, &P::window, 1, 2000, 5,
       "The least half-width of the first window round the last score."},
      {"exploration", kMcts, &P::exploration, 0, 100, 0.1, "PUCT's constant."},
      {"first_play_reduction", kMcts, &P::first_play_reduction, -2, 2, 0.3,
       "An untried move counts as this much worse than its parent, on a scale of -1 to 1."},
      {"temperature", kMcts, &P::temperature, 0.1, 100, 0.1, "Flattens the priors."},
  });
  return kDeclarations;
}

SearchParameters with_parameters(SearchParameters parameters, const ParameterTexts& texts) {
  for (const ParameterDeclaration& declared : parameter_declarations()) {
    const auto text = texts.find(std::string(declared.name));
    if (text == texts.end()) continue;
    const auto value = to_real(text->second);
    if (!value || *value < declared.low || *value > declared.high) {
      throw UsageError("{} must be a number from {:g} to {:g}, not '{}'", declared.name,
                       declared.low, declared.high, excerpt(text->second));
    }
    parameters.*declared.member = *value;
  }
  return parameters;
}

std::string parameters_table() {
  std::string table =
      "| parameter | search | default | allowed | meaning |\n|---|---|---|---|---|\n";
  for (const ParameterDeclaration& declared : parameter_declarations()) {
    table += fmt::format("| `{}` | {} | {:g} | {:g} to {:g} | {} |\n", declared.name,
                         name_of(declared.search), SearchParameters().*declared.member,
                         declared.low, declared.high, declared.help);
  }
  return table;
}

}  // namespace kingmaker

#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "engine/search/player.hpp"

namespace kingmaker {

constexpr size_t kMaxHubLineBytes = 1 << 16;

/// A line of the Hub protocol: `command key=value key="a value" flag`.
struct HubMessage {
  std::string command;
  std::map<std::string, std::string> fields;  ///< A flag has an empty value.

  static HubMessage parse(std::string_view line);

  bool has(const std::string& key) const { return fields.contains(key); }
  std::string text(const std::string& key) const { return has(key) ? fields.at(key) : ""; }
  /// Throws if the field is there and is not a number.
  std::optional<double> number(const std::string& key) const;
};

/// A value in quotes. The protocol has no escapes, and a client chokes on "=" inside quotes, so
/// those characters are replaced.
std::string hub_quoted(std::string_view value);

// Scores in the protocol. They count in men, and a win is 100 less a hundredth for each ply to go.

/// In hundredths. Clients take anything beyond the second for a win.
constexpr int kHubWin = 10'000;
constexpr int kHubMostEstimate = 9000;

/// In hundredths. A win by the tables counts its plies to the next irreversible move, and one that
/// a tree search has proven those of its line.
inline int hub_score(const Thought& thought) {
  const int size = std::abs(thought.score);
  const bool certain = thought.value && std::ranges::max(thought.value->win) == 1;
  if (!is_proven(size) && !certain)
    return std::clamp(thought.score, -kHubMostEstimate, kHubMostEstimate);
  const int plies = !is_proven(size) ? static_cast<int>(thought.line.size())
                                     : (size > kVerdictScore ? kWinScore : kVerdictScore) - size;
  return (thought.score > 0 ? 1 : -1) * (kHubWin - std::clamp(plies, 1, 999));
}

/// What an engine reported, on our searches' scale.
inline int score_from_hub(double men) {
  const auto score = static_cast<int>(std::lround(100 * std::clamp(men, -100.0, 100.0)));
  if (std::abs(score) <= kHubMostEstimate) return score;
  return (score > 0 ? 1 : -1) * (kWinScore - (kHubWin - std::abs(score)));
}

}  // namespace kingmaker

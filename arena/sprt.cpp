#include "arena/sprt.hpp"

#include <cmath>

#include "io/text.hpp"

namespace kingmaker {

Sprt Sprt::parse(const std::string& text) {
  const std::vector<std::string_view> parts = split(text, ',');
  const auto low = to_real(parts.front());
  const auto high = to_real(parts.back());
  if (parts.size() != 2 || !low || !high || *low >= *high || *low < -1000 || *high > 1000) {
    throw UsageError("--sprt takes two rising Elo differences, such as 0,10, not '{}'",
                     excerpt(text));
  }
  return {*low, *high};
}

bool Sprt::decided_by(const MatchResult& result) {
  constexpr size_t kLeastPairs = 10;  // the ratio estimates the variance from the pairs
  if (verdict != "undecided") return true;
  ratio = log_likelihood_ratio(count_pairs(result.sets), elo0, elo1);
  if (result.sets.size() >= kLeastPairs && std::abs(ratio) >= kSprtBound)
    verdict = ratio > 0 ? "H1" : "H0";
  return verdict != "undecided";
}

}  // namespace kingmaker

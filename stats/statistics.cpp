#include "stats/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

namespace kingmaker {
namespace {

using PairShares = std::array<double, 5>;

/// The mean log-likelihood, up to a constant, of the likeliest distribution with a given mean
/// score. That distribution is shares[i] / (1 + tilt x (score[i] - mean)) for one tilt.
double best_fit(const PairShares& shares, double mean) {
  const auto sum = [&](auto term) {
    double total = 0;
    for (int points = 0; points < 5; ++points) total += shares[points] * term(points / 4.0 - mean);
    return total;
  };
  double low = -1 / (1 - mean);
  double high = 1 / mean;
  for (int halving = 0; halving < 50; ++halving) {
    const double tilt = (low + high) / 2;
    (sum([&](double gap) { return gap / (1 + tilt * gap); }) > 0 ? low : high) = tilt;
  }
  return -sum([&](double gap) { return std::log1p((low + high) / 2 * gap); });
}

}  // namespace

double student_quantile(double level, double freedom) {
  return quantile(boost::math::students_t(freedom), level);
}

Estimate mean_score(std::span<const double> sets) {
  if (sets.empty()) return {0.5, 0, 1};
  const auto count = static_cast<double>(sets.size());
  const double mean = std::accumulate(sets.begin(), sets.end(), 0.0) / count;
  if (sets.size() == 1) return {mean, 0, 1};
  double variance = 0;
  for (const double set : sets) variance += (set - mean) * (set - mean) / (count - 1);
  const double margin = student_quantile(0.975, count - 1) * std::sqrt(variance / count);
  Estimate estimate{mean, std::max(0.0, mean - margin), std::min(1.0, mean + margin)};

  constexpr int kFewExceptions = 5;
  const auto usual = std::ranges::min(sets, {}, [&](double set) { return std::abs(set - mean); });
  if (std::ranges::count_if(sets, [&](double set) { return set != usual; }) < kFewExceptions) {
    // A kind of result this common could still have failed to turn up, one time in forty.
    const double unseen = 1 - std::pow(0.025, 1 / count);
    estimate.low = std::min(estimate.low, mean * (1 - unseen));
    estimate.high = std::max(estimate.high, mean + (1 - mean) * unseen);
  }
  return estimate;
}

Estimate proportion(int64_t hits, int64_t trials) {
  if (trials == 0) return {0, 0, 1};
  const auto count = static_cast<double>(trials);
  const double share = static_cast<double>(hits) / count;
  const double pull = kZ95 * kZ95 / count;
  const double centre = (share + pull / 2) / (1 + pull);
  const double margin = std::sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull);
  return {share, std::clamp(centre - margin, 0.0, share), std::clamp(centre + margin, share, 1.0)};
}

double elo_of(double score, int seats) {
  if (score <= 0 || score >= 1) return score <= 0 ? -kEloLimit : kEloLimit;
  return 400 * std::log10((seats - 1) * score / (1 - score));
}

double score_of(double elo, int seats) { return 1 / (1 + (seats - 1) * std::pow(10, -elo / 400)); }

Estimate elo_of(const Estimate& score, int games, int seats) {
  const double least = 0.25 / std::max(games, 1);
  return {elo_of(std::clamp(score.mean, least, 1 - least), seats), elo_of(score.low, seats),
          elo_of(score.high, seats)};
}

PairCounts count_pairs(std::span<const double> sets) {
  PairCounts pairs{};
  for (const double set : sets) ++pairs.at(std::lround(set * 4));
  return pairs;
}

double log_likelihood_ratio(const PairCounts& pairs, double elo0, double elo1) {
  constexpr double kEmptyCount = 1e-3;  // keeps every mean score possible
  PairShares shares{};
  std::ranges::transform(pairs, shares.begin(), [&](int64_t count) {
    return std::max(static_cast<double>(count), kEmptyCount);
  });
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= total;
  return total * (best_fit(shares, score_of(elo1)) - best_fit(shares, score_of(elo0)));
}

}  // namespace kingmaker

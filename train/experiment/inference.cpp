#include "train/experiment/inference.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace kingmaker {
namespace {

constexpr double kEarlyRisk = 0.01;
constexpr double kFinalRisk = 0.04;
constexpr size_t kFirstLook = 4;

double average(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) /
         static_cast<double>(std::max<size_t>(values.size(), 1));
}

double deviation_of(std::span<const double> values) {
  if (values.size() < 2) return 0;
  const double mean = average(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / static_cast<double>(values.size() - 1));
}

Finding finding_of(std::span<const double> leads, double risk) {
  return {static_cast<int>(leads.size()), mean_of_seeds(leads, risk), deviation_of(leads)};
}

}  // namespace

Estimate mean_of_seeds(std::span<const double> values, double risk) {
  const double mean = average(values);
  if (values.size() < 2) return {mean, -kEloLimit, kEloLimit};
  const auto count = static_cast<double>(values.size());
  const double margin =
      student_quantile(1 - risk / 2, count - 1) * deviation_of(values) / std::sqrt(count);
  return {mean, std::max(mean - margin, -kEloLimit), std::min(mean + margin, kEloLimit)};
}

Finding Inquiry::judge(std::span<const std::optional<double>> leads) const {
  std::vector<double> known;
  size_t look = kFirstLook;
  double both_sides = kEarlyRisk / comparisons;
  for (size_t seed = 0; seed < leads.size(); ++seed) {
    if (leads[seed]) known.push_back(leads[seed].value_or(0));
    if (!early_stop || seed + 1 != look || known.size() != look || std::ssize(known) >= seeds)
      continue;
    Finding early = finding_of(known, both_sides);
    early.stopped_early = true;
    if (early.worse()) return early;
    look *= 2;
    both_sides /= 2;
  }
  return finding_of(known, kFinalRisk / comparisons);
}

double Inquiry::margin(double deviation) const {
  return student_quantile(1 - kFinalRisk / comparisons / 2, seeds - 1) * deviation /
         std::sqrt(seeds);
}

double Inquiry::resolution(double deviation) const {
  return margin(deviation) + student_quantile(0.8, seeds - 1) * deviation / std::sqrt(seeds);
}

}  // namespace kingmaker

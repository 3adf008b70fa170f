#include "train/experiment/inference.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace kingmaker {
namespace {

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

/// The half-width of the interval in sample deviations. It leaves out each mean against which the
/// Bayes factor of a t-test has reached 1 / risk, which by Ville's inequality the true one does
/// with at most that chance (Lai's sequence). The test expects a lead of up to about two
/// deviations.
double half_width(double count, double risk) {
  constexpr double kPrecision = 0.25;
  const double weight = count + kPrecision;
  const double limit = std::pow(risk * risk * kPrecision / weight, 1 / count);
  if (count < 2 || limit * weight <= kPrecision) return INFINITY;
  return std::sqrt(weight * (1 - limit) / (limit * weight - kPrecision) * (count - 1) / count);
}

Finding finding_of(std::span<const double> leads, double risk) {
  return {static_cast<int>(leads.size()), mean_of_seeds(leads, risk), deviation_of(leads)};
}

}  // namespace

Estimate mean_of_seeds(std::span<const double> values, double risk) {
  const double mean = average(values);
  const double width = half_width(static_cast<double>(values.size()), risk);
  if (std::isinf(width)) return {mean, -kEloLimit, kEloLimit};
  const double margin = width * deviation_of(values);
  return {mean, std::max(mean - margin, -kEloLimit), std::min(mean + margin, kEloLimit)};
}

Finding Inquiry::judge(std::span<const std::optional<double>> leads) const {
  std::vector<double> known;
  size_t look = kFirstLook;
  for (size_t seed = 0; seed < leads.size(); ++seed) {
    if (leads[seed]) known.push_back(leads[seed].value_or(0));
    if (!early_stop || seed + 1 != look || known.size() != look || std::ssize(known) >= seeds)
      continue;
    Finding early = finding_of(known, risk());
    early.stopped_early = true;
    if (early.worse()) return early;
    look *= 2;
  }
  return finding_of(known, risk());
}

double Inquiry::margin(double deviation) const {
  return std::min(half_width(seeds, risk()) * deviation, kEloLimit);
}

double Inquiry::resolution(double deviation) const {
  // Both the mean of the seeds and their deviation are in doubt.
  constexpr double kFourInFive = 0.8416;
  const double half = margin(deviation);
  const double doubt =
      std::hypot(deviation / std::sqrt(seeds), half / std::sqrt(2.0 * (seeds - 1)));
  return std::min(half * (1 - 0.25 / (seeds - 1)) + kFourInFive * doubt, kEloLimit);
}

}  // namespace kingmaker

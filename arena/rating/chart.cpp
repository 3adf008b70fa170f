#include "arena/rating/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "stats/plot.hpp"

namespace kingmaker {
namespace {

constexpr std::string_view kCsvHeader = "name,run,seconds,elo,elo_low,elo_high,games\n";
constexpr std::string_view kErrorsHeader =
    "name,run,seconds,error_rate,error_rate_low,error_rate_high\n";

/// One for each run, of the checkpoints that have a value.
std::vector<Curve> curves_of(
    std::vector<Rating> ratings,
    const std::function<std::optional<Estimate>(const Rating&)>& value_of) {
  std::ranges::stable_sort(
      ratings, {}, [](const Rating& rating) { return std::tie(rating.run, rating.seconds); });
  std::vector<Curve> curves;
  for (const Rating& rating : ratings) {
    const std::optional<Estimate> value = value_of(rating);
    if (rating.run.empty() || !value) continue;
    if (curves.empty() || curves.back().name != rating.run) curves.push_back({rating.run, {}});
    curves.back().points.push_back({rating.seconds, *value, rating.name});
  }
  return curves;
}

}  // namespace

void require_own_charts(const std::string& stem) {
  require_own_file(stem + ".csv", kCsvHeader);
  require_own_file(stem + ".svg", "simulations a move, ladder");
}

void require_own_error_charts(const std::string& stem) {
  require_own_file(stem + ".csv", kErrorsHeader);
  require_own_file(stem + ".svg", "errors at");
}

std::string ratings_csv(const std::vector<Rating>& ratings) {
  std::string csv(kCsvHeader);
  for (const Rating& rating : ratings) {
    csv += fmt::format("{},{},{},{:.1f},{:.1f},{:.1f},{}\n", csv_field(rating.name),
                       csv_field(rating.run),
                       rating.run.empty() ? "" : fmt::format("{:.1f}", rating.seconds),
                       rating.elo.mean, rating.elo.low, rating.elo.high, rating.games);
  }
  return csv;
}

std::string ratings_svg(const std::vector<Rating>& ratings, const std::string& title) {
  Plot plot{title, "training time", "Elo",
            curves_of(ratings, [](const Rating& rating) { return rating.elo; })};
  // A checkpoint beyond the ladder has a band too wide to show whole.
  for (const Rating& rating : ratings) {
    const double elo = rating.elo.mean;
    if (rating.run.empty()) {
      plot.lines.emplace_back(rating.name, elo);
    } else {
      const auto [low, high] = plot.range.value_or(std::pair(elo, elo));
      plot.range = {std::min(low, elo - 150), std::max(high, elo + 75)};
    }
  }
  return plot_svg(plot);
}

std::string errors_csv(const std::vector<Rating>& ratings) {
  std::string csv(kErrorsHeader);
  for (const Rating& rating : ratings) {
    if (!rating.error_rate) continue;
    csv += fmt::format("{},{},{:.1f},{:.5f},{:.5f},{:.5f}\n", csv_field(rating.name),
                       csv_field(rating.run), rating.seconds, rating.error_rate->mean,
                       rating.error_rate->low, rating.error_rate->high);
  }
  return csv;
}

std::string errors_svg(const std::vector<Rating>& ratings, const std::string& title) {
  const auto percent = [](const Rating& rating) -> std::optional<Estimate> {
    if (!rating.error_rate) return std::nullopt;
    const auto [mean, low, high] = *rating.error_rate;
    return Estimate{100 * mean, 100 * low, 100 * high};
  };
  return plot_svg({title, "training time", "% errors", curves_of(ratings, percent)});
}

}  // namespace kingmaker

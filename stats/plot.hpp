// Figures against time or other effort, and the fields of the tables that go with them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/files.hpp"
#include "stats/statistics.hpp"

namespace kingmaker {

struct PlotPoint {
  double effort;  ///< In seconds, unless the plot has ticks of its own.
  Estimate value;
  std::string name;
};

struct Curve {
  std::string name;
  std::vector<PlotPoint> points;  ///< Earliest first.
};

struct Plot {
  std::string title;
  std::string effort_label;
  std::string value_label;
  std::vector<Curve> curves{};
  /// Named values, each drawn as a line across the plot if it is in view.
  std::vector<std::pair<std::string, double>> lines{};
  /// The values to show, if not all of the bands.
  std::optional<std::pair<double, double>> range{};
  std::vector<std::pair<double, std::string>> ticks{};
};

/// Each curve with its band. Effort is on a logarithmic scale, on which a run's progress is close
/// to a straight line.
std::string plot_svg(const Plot& plot);

/// Quoted. A leading apostrophe keeps a spreadsheet from running a name as a formula.
std::string csv_field(std::string_view text);

/// Throws if the file has content, and `sign` is not near its beginning.
void require_own_file(const Path& path, std::string_view sign);

}  // namespace kingmaker

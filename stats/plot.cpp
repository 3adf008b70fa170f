#include "stats/plot.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "io/error.hpp"
#include "io/unicode.hpp"

namespace kingmaker {
namespace {

constexpr double kWidth = 820;
constexpr double kLeft = 64;
constexpr double kRight = kWidth - 150;
constexpr double kTop = 48;
constexpr double kBottom = 380;
constexpr std::array kColours{"#b3261e", "#0b6bcb", "#1b7f4b", "#8a4fbf", "#b86e00", "#00838f"};

std::string xml_text(std::string_view text) {
  std::string safe;
  for (const char c : to_utf8(text, "UTF-8")) {
    if (c == '<' || c == '>' || c == '&') {
      safe += fmt::format("&#{};", static_cast<int>(c));
    } else {
      safe += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    }
  }
  return safe;
}

std::string label(double x, double y, std::string_view anchor, std::string_view text,
                  std::string_view style = "") {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\" {}>{}</text>\n", x, y,
                     anchor, style, xml_text(text));
}

std::string rule(double x1, double y1, double x2, double y2, std::string_view style) {
  return fmt::format("<path d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\" {}/>\n", x1, y1, x2, y2, style);
}

std::vector<std::pair<double, std::string>> ticks_of_time() {
  std::vector<std::pair<double, std::string>> ticks;
  for (const int seconds :
       {1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1800, 3600, 10800, 28800, 86400, 259200}) {
    ticks.emplace_back(seconds, seconds < 60     ? fmt::format("{} s", seconds)
                                : seconds < 3600 ? fmt::format("{} min", seconds / 60)
                                                 : fmt::format("{} h", seconds / 3600));
  }
  return ticks;
}

struct Axes {
  double first = INFINITY;
  double last = 0;
  double low = INFINITY;
  double high = -INFINITY;
  double step = 1;

  explicit Axes(const Plot& plot) {
    for (const Curve& curve : plot.curves) {
      for (const PlotPoint& point : curve.points) {
        first = std::min(first, std::max(point.effort, 0.1) / 1.2);
        last = std::max(last, std::max(point.effort, 0.1) * 1.2);
        low = std::min(low, point.value.low > -kEloLimit ? point.value.low : point.value.mean);
        high = std::max(high, point.value.high < kEloLimit ? point.value.high : point.value.mean);
      }
    }
    if (last == 0) std::tie(first, last, low, high) = std::tuple(1, 10, 0, 1);
    if (plot.range) std::tie(low, high) = *plot.range;
    constexpr double kMostSteps = 10;
    const double span = std::max(high - low, 1.0);
    const double decade = std::pow(10, std::floor(std::log10(span / kMostSteps)));
    for (const int factor : {10, 5, 2, 1}) {
      if (span / (factor * decade) <= kMostSteps) step = factor * decade;
    }
    low = std::floor(low / step) * step;
    high = std::max(std::ceil(high / step) * step, low + step);
  }

  double x(double effort) const {
    return kLeft +
           (kRight - kLeft) * std::log(std::max(effort, first) / first) / std::log(last / first);
  }
  double y(double value) const {
    return kBottom - (kBottom - kTop) * (std::clamp(value, low, high) - low) / (high - low);
  }

  std::string draw(const Plot& plot) const {
    constexpr std::string_view kGrid = "stroke=\"#e6e6e6\"";
    std::string svg;
    for (auto tick = std::lround(low / step); tick <= std::lround(high / step); ++tick) {
      const double value = static_cast<double>(tick) * step;
      svg += rule(kLeft, y(value), kRight, y(value), kGrid) +
             label(kLeft - 8, y(value) + 4, "end", fmt::format("{:g}", value));
    }
    for (const auto& [effort, text] : plot.ticks.empty() ? ticks_of_time() : plot.ticks) {
      if (effort < first || effort > last) continue;
      svg += rule(x(effort), kTop, x(effort), kBottom, kGrid) +
             label(x(effort), kBottom + 18, "middle", text);
    }
    return svg + label((kLeft + kRight) / 2, kBottom + 38, "middle", plot.effort_label) +
           label(kLeft - 8, kTop - 12, "end", plot.value_label);
  }
};

std::string band(const std::vector<PlotPoint>& points, const Axes& axes, std::string_view colour) {
  std::string upper;
  std::string lower;
  std::string middle;
  std::string marks;
  for (const PlotPoint& point : points) {
    const double x = axes.x(point.effort);
    upper += fmt::format("{:.1f},{:.1f} ", x, axes.y(point.value.high));
    lower.insert(0, fmt::format("{:.1f},{:.1f} ", x, axes.y(point.value.low)));
    middle += fmt::format("{:.1f},{:.1f} ", x, axes.y(point.value.mean));
    marks += fmt::format(
        "<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"3.5\"><title>{}: {:.4g}</title></circle>\n", x,
        axes.y(point.value.mean), xml_text(point.name), point.value.mean);
  }
  return fmt::format(
      "<g fill=\"{0}\">\n<polygon points=\"{1}{2}\" opacity=\"0.18\" stroke=\"{0}\" "
      "stroke-width=\"2\"/>\n"
      "<polyline points=\"{3}\" fill=\"none\" stroke=\"{0}\" stroke-width=\"2\"/>\n{4}</g>\n",
      colour, upper, lower, middle, marks);
}

}  // namespace

std::string plot_svg(const Plot& plot) {
  const Axes axes(plot);
  std::string body = label(kLeft, 20, "start", plot.title, R"(font-size="15" font-weight="bold")") +
                     axes.draw(plot);
  for (const auto& [name, value] : plot.lines) {
    if (value < axes.low || value > axes.high) continue;
    const double y = axes.y(value);
    body += rule(kLeft, y, kRight, y, R"(stroke="#777" stroke-dasharray="5 4")") +
            label(kRight + 8, y + 4, "start", name);
  }
  double height = kBottom + 50;
  size_t colour = 0;
  for (const Curve& curve : plot.curves) {
    const std::string_view hue = kColours[colour++ % kColours.size()];
    body += band(curve.points, axes, hue);
    body += label(kLeft, height + 8, "start", "● " + curve.name + ", with its 95% band",
                  fmt::format("fill=\"{}\"", hue));
    height += 18;
  }
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} "
      "{1}\" "
      "font-family=\"sans-serif\" font-size=\"12\" fill=\"#333\">\n"
      "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{2}</svg>\n",
      kWidth, height + 4, body);
}

std::string csv_field(std::string_view text) {
  std::string field = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  return field + '"';
}

void require_own_file(const Path& path, std::string_view sign) {
  const std::string start = start_of_file(path, 1024);
  if (!start.empty() && start.find(sign) == std::string::npos)
    throw Error("{} holds something else; choose another place with --out", path.string());
}

}  // namespace kingmaker

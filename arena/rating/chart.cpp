#include "arena/rating/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "io/error.hpp"
#include "io/files.hpp"
#include "io/unicode.hpp"

namespace kingmaker {
namespace {

constexpr std::string_view kCsvHeader = "name,run,seconds,elo,elo_low,elo_high,games\n";
constexpr double kWidth = 820;
constexpr double kLeft = 64;
constexpr double kRight = kWidth - 140;
constexpr double kTop = 48;
constexpr double kBottom = 380;
constexpr std::array kColours{"#b3261e", "#0b6bcb", "#1b7f4b", "#8a4fbf", "#b86e00", "#00838f"};

/// A leading apostrophe keeps a spreadsheet from running a name as a formula.
std::string csv_field(std::string_view text) {
  std::string field = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  return field + '"';
}

std::string xml_text(std::string_view text) {
  std::string safe;
  for (const char c : to_utf8(text)) {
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

/// Time is on a logarithmic scale, on which a run's progress is close to a straight line.
struct Axes {
  double first = INFINITY;
  double last = 0;
  double low = INFINITY;
  double high = -INFINITY;

  explicit Axes(const std::vector<Rating>& ratings) {
    for (const Rating& rating : ratings) {
      if (rating.run.empty()) continue;
      first = std::min(first, std::max(rating.seconds, 0.1) / 1.2);
      last = std::max(last, std::max(rating.seconds, 0.1) * 1.2);
      low = std::min(low, std::floor(rating.elo.mean / 100 - 1.5) * 100);
      high = std::max(high, std::ceil(rating.elo.mean / 100 + 0.75) * 100);
    }
  }

  double x(double seconds) const {
    return kLeft +
           (kRight - kLeft) * std::log(std::max(seconds, first) / first) / std::log(last / first);
  }
  double y(double elo) const {
    return kBottom - (kBottom - kTop) * (std::clamp(elo, low, high) - low) / (high - low);
  }

  std::string draw() const {
    constexpr std::string_view kGrid = "stroke=\"#e6e6e6\"";
    std::string svg;
    const int step = 100 * static_cast<int>(std::ceil((high - low) / 1000));
    for (int elo = static_cast<int>(low); elo <= high; elo += step) {
      svg += rule(kLeft, y(elo), kRight, y(elo), kGrid) +
             label(kLeft - 8, y(elo) + 4, "end", std::to_string(elo));
    }
    for (const int seconds :
         {1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 10800, 28800, 86400, 259200}) {
      if (seconds < first || seconds > last) continue;
      const std::string text = seconds < 60     ? fmt::format("{} s", seconds)
                               : seconds < 3600 ? fmt::format("{} min", seconds / 60)
                                                : fmt::format("{} h", seconds / 3600);
      svg += rule(x(seconds), kTop, x(seconds), kBottom, kGrid) +
             label(x(seconds), kBottom + 18, "middle", text);
    }
    return svg + label((kLeft + kRight) / 2, kBottom + 38, "middle", "training time") +
           label(kLeft - 8, kTop - 12, "end", "Elo");
  }
};

std::string curve(const std::vector<Rating>& points, const Axes& axes, std::string_view colour) {
  std::string upper;
  std::string lower;
  std::string middle;
  std::string marks;
  for (const Rating& point : points) {
    const double x = axes.x(point.seconds);
    upper += fmt::format("{:.1f},{:.1f} ", x, axes.y(point.elo.high));
    lower.insert(0, fmt::format("{:.1f},{:.1f} ", x, axes.y(point.elo.low)));
    middle += fmt::format("{:.1f},{:.1f} ", x, axes.y(point.elo.mean));
    marks += fmt::format(
        "<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"3.5\"><title>{}: {:.0f}</title></circle>\n", x,
        axes.y(point.elo.mean), xml_text(point.name), point.elo.mean);
  }
  return fmt::format(
      "<g fill=\"{0}\">\n<polygon points=\"{1}{2}\" opacity=\"0.18\" stroke=\"{0}\" "
      "stroke-width=\"2\"/>\n"
      "<polyline points=\"{3}\" fill=\"none\" stroke=\"{0}\" stroke-width=\"2\"/>\n{4}</g>\n",
      colour, upper, lower, middle, marks);
}

}  // namespace

void require_own_charts(const std::string& stem) {
  constexpr std::string_view kInEveryPlot = "simulations a move, ladder";
  for (const auto& [path, sign] :
       {std::pair{stem + ".csv", kCsvHeader}, {stem + ".svg", kInEveryPlot}}) {
    const std::string start = start_of_file(path, 1024);
    if (!start.empty() && start.find(sign) == std::string::npos)
      throw Error("{} holds something else; choose another folder with --out", path);
  }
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
  const Axes axes(ratings);
  std::map<std::string, std::vector<Rating>> runs;
  std::string body =
      label(kLeft, 24, "start", title, R"(font-size="15" font-weight="bold")") + axes.draw();
  for (const Rating& rating : ratings) {
    if (!rating.run.empty()) {
      runs[rating.run].push_back(rating);
    } else if (rating.elo.mean >= axes.low && rating.elo.mean <= axes.high) {
      const double y = axes.y(rating.elo.mean);
      body += rule(kLeft, y, kRight, y, R"(stroke="#777" stroke-dasharray="5 4")") +
              label(kRight + 8, y + 4, "start", rating.name);
    }
  }
  double height = kBottom + 50;
  size_t colour = 0;
  for (auto& [name, points] : runs) {
    std::ranges::sort(points, {}, &Rating::seconds);
    const std::string_view hue = kColours[colour++ % kColours.size()];
    body += curve(points, axes, hue);
    body += label(kLeft, height + 8, "start", "● " + name + ", with its 95% band",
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

}  // namespace kingmaker

#include "train/metrics.hpp"

#include <cmath>
#include <functional>
#include <nlohmann/json.hpp>
#include <sstream>

namespace kingmaker {
namespace {

constexpr int kMetricsVersion = 1;
constexpr size_t kMaxMetricsBytes = size_t{2} << 30;  // a year's run writes 1 GB
constexpr size_t kMaxRowBytes = 2000;

double rounded(double number, double scale) { return std::round(number * scale) / scale; }

nlohmann::ordered_json line_of(const Metrics& metrics) {
  nlohmann::ordered_json line{{"version", kMetricsVersion},
                              {"seconds", rounded(metrics.totals.seconds, 1e3)},
                              {"games", metrics.totals.games},
                              {"positions", metrics.totals.positions},
                              {"steps", metrics.totals.steps},
                              {"positions_per_s", rounded(metrics.positions_per_second, 1)},
                              {"samples_per_s", rounded(metrics.samples_per_second, 1)},
                              {"learning_rate", metrics.learning_rate},
                              {"window_positions", metrics.window_positions}};
  if (metrics.game_plies > 0) {
    line["draw_rate"] = rounded(1 - metrics.decisive_share, 1e4);
    line["game_plies"] = rounded(metrics.game_plies, 10);
  }
  if (metrics.lag) {
    line["staleness"] = metrics.lag->rounds;
    line["dropped_games"] = metrics.lag->dropped_games;
  }
  if (metrics.losses) {
    line["value_loss"] = rounded(metrics.losses->value, 1e5);
    line["policy_loss"] = rounded(metrics.losses->policy, 1e5);
  }
  if (metrics.probe) {
    line["score"] = rounded(metrics.probe->mean, 1e4);
    line["score_low"] = rounded(metrics.probe->low, 1e4);
    line["score_high"] = rounded(metrics.probe->high, 1e4);
    line["score_games"] = metrics.probe_games;
  }
  return line;
}

/// Hands over each whole row, as its line and parsed.
void for_each_row(const Path& path,
                  const std::function<void(const std::string&, const nlohmann::json&)>& take) {
  if (!std::filesystem::exists(path)) return;
  std::istringstream lines(read_file(path, kMaxMetricsBytes));
  for (std::string line; std::getline(lines, line);) {
    if (line.size() > kMaxRowBytes || !line.starts_with('{')) continue;
    const auto row = nlohmann::json::parse(line, nullptr, /*allow_exceptions=*/false);
    const auto has = [&](const char* key) { return row.contains(key) && row[key].is_number(); };
    if (!has("version")) continue;
    require_format_version(path.string(), std::max(row.value("version", 1), 1), kMetricsVersion);
    if (has("seconds") && has("games") && has("steps")) take(line, row);
  }
}

}  // namespace

std::vector<std::pair<std::string, double>> numbers_of(const Metrics& metrics) {
  std::vector<std::pair<std::string, double>> numbers;
  const nlohmann::ordered_json line = line_of(metrics);
  for (const auto& entry : line.items()) {
    if (entry.key() != "version") numbers.emplace_back(entry.key(), entry.value().get<double>());
  }
  return numbers;
}

void append_metrics(const Path& path, const Metrics& metrics) {
  append_to_file(path, line_of(metrics).dump() + "\n");
}

std::vector<std::string> read_metrics(const Path& path) {
  std::vector<std::string> lines;
  for_each_row(path,
               [&](const std::string& line, const nlohmann::json&) { lines.push_back(line); });
  return lines;
}

void rewind_metrics(const Path& path, const Totals& totals) {
  if (!std::filesystem::exists(path)) return;
  std::string kept;
  for_each_row(path, [&](const std::string& line, const nlohmann::json& row) {
    if (row["games"] <= totals.games && row["steps"] <= totals.steps) kept += line + '\n';
  });
  if (kept.size() != std::filesystem::file_size(path)) write_file(path, kept);
}

}  // namespace kingmaker

#include "train/metrics.hpp"

#include <array>
#include <cmath>
#include <fstream>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>

#include "io/error.hpp"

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
                              {"window_positions", metrics.window_positions},
                              {"busy", rounded(metrics.load.busy, 1e3)},
                              {"learner_wait", rounded(metrics.load.learner_wait, 1e3)}};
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
    if (metrics.probe_opponent_steps > 0)
      line["score_opponent_steps"] = metrics.probe_opponent_steps;
  }
  return line;
}

/// Holds one line at a time, and passes over any that cannot be a row.
void for_each_line(const Path& path, const std::function<void(std::string_view)>& take) {
  if (!std::filesystem::exists(path)) return;
  if (std::filesystem::file_size(path) > kMaxMetricsBytes)
    throw Error("{} is over the limit of {} bytes", path.string(), kMaxMetricsBytes);
  std::ifstream file(path);
  if (!file) throw Error("cannot read {}", path.string());
  for (std::array<char, kMaxRowBytes + 1> line{}; !file.eof() && !file.bad();) {
    if (file.getline(line.data(), line.size())) {
      if (line[0] == '{') take(line.data());
    } else if (!file.eof()) {
      file.clear();
      file.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    }
  }
}

/// Null for a line that is torn or damaged.
nlohmann::json row_of(std::string_view line, const Path& path) {
  auto row = nlohmann::json::parse(line, nullptr, /*allow_exceptions=*/false);
  const auto has = [&](const char* key) { return row.contains(key) && row[key].is_number(); };
  if (!has("version")) return nullptr;
  require_format_version(path.string(), std::max(row.value("version", 1), 1), kMetricsVersion);
  return has("seconds") && has("games") && has("steps") ? row : nullptr;
}

/// Evenly spaced lines of a stream of any length: whenever it has too many, it keeps every other.
struct Sample {
  size_t most;
  size_t seen = 0;
  size_t stride = 1;
  std::vector<std::pair<size_t, std::string>> kept{};

  void offer(size_t place, std::string_view line) {
    if (seen++ % stride == 0) kept.emplace_back(place, line);
    if (kept.size() <= most) return;
    for (size_t index = 1; 2 * index < kept.size(); ++index)
      kept[index] = std::move(kept[2 * index]);
    kept.resize((kept.size() + 1) / 2);
    stride *= 2;
  }
};

}  // namespace

std::vector<std::pair<std::string, double>> numbers_of(const Metrics& metrics) {
  std::vector<std::pair<std::string, double>> numbers;
  const nlohmann::ordered_json line = line_of(metrics);
  for (const auto& entry : line.items()) {
    if (entry.key() != "version") numbers.emplace_back(entry.key(), entry.value().get<double>());
  }
  return numbers;
}

Json progress_json(const Metrics& metrics) {
  nlohmann::ordered_json line = line_of(metrics);
  line["seconds_left"] = rounded(metrics.seconds_left, 1e3);
  return line;
}

void append_metrics(const Path& path, const Metrics& metrics) {
  append_to_file(path, line_of(metrics).dump() + "\n");
}

std::vector<std::string> sample_metrics(const Path& path, size_t rows) {
  Sample all{rows};
  Sample scored{4 * rows};
  std::array<std::pair<size_t, std::string>, 2> last;  // the very last may be torn
  size_t place = 0;
  for_each_line(path, [&](std::string_view line) {
    all.offer(++place, line);
    if (line.find("\"score\"") != std::string_view::npos) scored.offer(place, line);
    last[place % 2] = {place, std::string(line)};
  });
  std::map<size_t, std::string> chosen(last.begin(), last.end());
  for (const Sample* sample : {&all, &scored})
    chosen.insert(sample->kept.begin(), sample->kept.end());
  std::vector<std::string> lines;
  for (auto& entry : chosen) {
    if (!row_of(entry.second, path).is_null()) lines.push_back(std::move(entry.second));
  }
  return lines;
}

void rewind_metrics(const Path& path, const Totals& totals) {
  if (!std::filesystem::exists(path)) return;
  std::string kept;
  for_each_line(path, [&](std::string_view line) {
    const nlohmann::json row = row_of(line, path);
    if (!row.is_null() && row["games"] <= totals.games && row["steps"] <= totals.steps)
      kept.append(line) += '\n';
  });
  if (kept.size() != std::filesystem::file_size(path)) write_file(path, kept);
}

}  // namespace kingmaker

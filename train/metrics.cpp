#include "train/metrics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <map>

#include "arena/live_game.hpp"
#include "io/error.hpp"
#include "records/pdn/writer.hpp"
#include "train/resources.hpp"

namespace kingmaker {
namespace {

constexpr int kMetricsVersion = 1;
constexpr size_t kMaxMetricsBytes = size_t{2} << 30;  // a year's run writes 1 GB
constexpr size_t kMaxRowBytes = 2000;

double rounded(double number, double scale) { return std::round(number * scale) / scale; }

Json line_of(const Metrics& metrics) {
  Json line{{"version", kMetricsVersion},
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
Json row_of(std::string_view line, const Path& path) {
  auto row = Json::parse(line, nullptr, /*allow_exceptions=*/false);
  const auto has = [&](const char* key) { return row.contains(key) && row[key].is_number(); };
  if (!has("version")) return nullptr;
  const double version = std::clamp(row["version"].get<double>(), 1.0, 1e9);
  require_format_version(path.string(), std::lround(version), kMetricsVersion);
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

/// Adds one line to metrics.jsonl.
void append_metrics(const Path& path, const Metrics& metrics) {
  append_to_file(path, line_of(metrics).dump() + "\n");
}

/// The numbers of a line of metrics.jsonl, by their keys.
std::vector<std::pair<std::string, double>> numbers_of(const Metrics& metrics) {
  std::vector<std::pair<std::string, double>> numbers;
  const Json line = line_of(metrics);
  for (const auto& entry : line.items()) {
    if (entry.key() != "version") numbers.emplace_back(entry.key(), entry.value().get<double>());
  }
  return numbers;
}

}  // namespace

Json progress_json(const Metrics& metrics) {
  Json line = line_of(metrics);
  line["seconds_left"] = rounded(metrics.seconds_left, 1e3);
  return line;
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
    const Json row = row_of(line, path);
    if (!row.is_null() && row["games"] <= totals.games && row["steps"] <= totals.steps)
      kept.append(line) += '\n';
  });
  if (kept.size() != std::filesystem::file_size(path)) write_file(path, kept);
}

Reporter::Reporter(SharedRules rules, const Settings& settings, Run& run,
                   std::function<void(const Metrics&)> on_progress)
    : rules_(std::move(rules)),
      batch_(settings.learner.batch),
      cores_(cores_for(settings)),
      run_(&run),
      on_progress_(std::move(on_progress)),
      events_(run.folder().events_folder(), run.totals().steps),
      interval_{run.totals()} {}

void Reporter::note(const Delivery& delivery, const LearnerRound& round) {
  interval_.loss_sums.value += round.loss_sums.value;
  interval_.loss_sums.policy += round.loss_sums.policy;
  interval_.waited += round.waited;
  interval_.seconds = interval_.clock.seconds();
  interval_.spun += round.spun;
  interval_.core_seconds = std::max(cpu_seconds() - interval_.cpu_start - interval_.spun, 0.0);
  if (delivery.played.games == 0) return;
  if (delivery.lag) interval_.lag = interval_.lag.value_or(Lag()).merged(*delivery.lag);
  interval_.decisive_games += delivery.played.decisive_games;
  interval_.plies += delivery.played.plies;
  interval_.latest_game = delivery.played.longest_game;
}

void Reporter::report(const std::optional<Score>& score, double learning_rate) {
  const Totals& totals = run_->totals();
  const double pause = std::clamp(totals.seconds / 600, 1.0, 10.0);
  if (totals.seconds - interval_.start.seconds < pause && !score && !run_->finished()) return;
  Metrics row = metrics();
  row.learning_rate = learning_rate;
  if (score) {
    row.probe = score->match.score();
    row.probe_games = score->match.games;
    row.probe_opponent_steps = score->opponent_steps;
  }
  std::string game;
  if (totals.games > interval_.start.games) {
    const LiveGame table(rules_, Opening{.moves = interval_.latest_game}, {});
    game = to_pdn(table.record(std::vector<std::string>(rules_->info().seats(), "self-play")));
  }
  run_->write([row, game, events = events_, folder = run_->folder()] {
    if (!game.empty()) write_file(folder.recent_game(), game);
    append_metrics(folder.metrics(), row);
    events.add(row.totals.steps, numbers_of(row));
  });
  on_progress_(row);
  interval_ = {totals};
}

Metrics Reporter::metrics() const {
  const Totals& totals = run_->totals();
  const Plan& plan = run_->plan();
  const Totals& start = interval_.start;
  const double seconds = totals.seconds - start.seconds;
  const double games = std::max(static_cast<double>(totals.games - start.games), 1.0);
  const auto steps = static_cast<double>(totals.steps - start.steps);
  Metrics row{
      .totals = totals,
      .share_done = plan.share_done(totals),
      .seconds_left = plan.left(totals) * (plan.budget.in_games ? seconds / games : 1),
      .positions_per_second = static_cast<double>(totals.positions - start.positions) / seconds,
      .decisive_share = static_cast<double>(interval_.decisive_games) / games,
      .game_plies = static_cast<double>(interval_.plies) / games,
      .window_positions = run_->samples().size(),
      .samples_per_second = steps * batch_ / seconds,
      .lag = interval_.lag,
      .load = {std::min(interval_.core_seconds / (cores_ * interval_.seconds), 1.0),
               interval_.waited / interval_.seconds}};
  if (steps > 0)
    row.losses = {interval_.loss_sums.value / steps, interval_.loss_sums.policy / steps};
  return row;
}

}  // namespace kingmaker

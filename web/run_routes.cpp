#include <chrono>
#include <set>

#include "arena/rating/kept.hpp"
#include "arena/reports.hpp"
#include "engine/catalog.hpp"
#include "io/json.hpp"
#include "train/config.hpp"
#include "train/experiment/experiment.hpp"
#include "train/metrics.hpp"
#include "train/resume_store.hpp"
#include "web/api/posted_game.hpp"
#include "web/routes.hpp"

namespace kingmaker::web {
namespace {

namespace fs = std::filesystem;

constexpr size_t kPlottedRows = 300;

Settings settings_of(const RunFolder& run) {
  Settings settings;
  apply_assignments(read_config(run.config(), "UTF-8"), settings);
  return settings;
}

SharedRules rules_in(const Settings& settings) { return make_rules(settings.game, settings.rules); }

/// A run that was killed has rows beyond its saved state, which it will not go on from.
Json metrics_of(const RunFolder& run, const RunStatus& status) {
  Json rows = Json::array();
  for (const std::string& line : sample_metrics(run.metrics(), kPlottedRows)) {
    Json row = Json::parse(line);
    if (status.training ||
        (row["games"] <= status.totals.games && row["steps"] <= status.totals.steps))
      rows.push_back(std::move(row));
  }
  return rows;
}

Json checkpoints_json(const RunFolder& run, const std::string& id) {
  Json checkpoints = Json::array();
  for (const auto& [steps, path] : run.numbered_checkpoints()) {
    try {
      checkpoints.push_back({{"id", checkpoint_id(id, path)},
                             {"steps", steps},
                             {"seconds", totals_in(path).seconds}});
    } catch (const Error&) {
      // It has just been thinned away, or is damaged and cannot be played.
    }
  }
  return checkpoints;
}

Json seconds_since_written(const Path& path) {
  std::error_code missing;
  const auto written = fs::last_write_time(path, missing);
  if (missing) return nullptr;
  return std::chrono::duration<double>(fs::file_time_type::clock::now() - written).count();
}

Json run_json(const Source& source) {
  Json entry{{"id", source.id}, {"name", source.name}};
  try {
    const RunFolder run(source.path);
    const Settings settings = settings_of(run);
    entry.update(game_json(rules_in(settings)->info()));
    entry.update({{"state", status_of(run, settings).state()},
                  {"idle_seconds", seconds_since_written(run.metrics())}});
  } catch (const Error& error) {
    entry.update(error_json(error));
  }
  return entry;
}

/// Each as it is written in a config. The length is that of the plan, with any extension.
Json settings_json(Settings settings, const Plan& plan) {
  const double length = plan.origin + plan.budget.amount;
  settings.games = plan.budget.in_games ? std::llround(length) : 0;
  if (!plan.budget.in_games) settings.seconds = plan.origin > 0 ? std::round(length) : length;
  Json json{{"game", settings.game}};
  for (const auto& [key, value] : settings.rules) json[std::string(kRulesPrefix) + key] = value;
  for (const Declaration& declared : declarations(settings)) json[declared.key] = declared.text();
  return json;
}

Json status_json(RunStatus status, const Json& metrics) {
  if (status.training && !metrics.empty() && metrics.back()["seconds"] > status.totals.seconds) {
    status.totals.seconds = metrics.back()["seconds"];
    status.totals.games = metrics.back()["games"];
  }
  const std::optional<double> left = status.seconds_left();
  return {{"state", status.state()},
          {"games", status.totals.games},
          {"seconds", status.totals.seconds},
          {"share_done", status.plan.share_done(status.totals)},
          {"seconds_left", left ? Json(*left) : Json()}};
}

/// It changes whenever the run's ratings or its best checkpoint may have. Null for a run that has
/// no ratings.
Json ratings_stamp(const RunFolder& run) {
  if (!fs::exists(results_path(run.ratings_folder()))) return nullptr;
  std::string stamp;
  for (const Path& path :
       {results_path(run.ratings_folder()), run.best_marker(), run.checkpoint_folder()}) {
    std::error_code missing;
    stamp += fmt::format("{} ", fs::last_write_time(path, missing).time_since_epoch().count());
  }
  return stamp;
}

/// Each id is "experiment:NAME".
std::vector<Source> experiments_in(const Library& library) {
  std::vector<Source> found;
  std::error_code unreadable;
  for (const Path& path : library.paths()) {
    std::set<Path> folders{path};
    folders.insert(fs::directory_iterator(path, unreadable), {});
    for (const Path& folder : folders) {
      if (fs::exists(ExperimentFolder(folder).design(), unreadable) &&
          fs::is_directory(folder / "trials", unreadable))
        add_source("experiment:", folder, found);
    }
  }
  return found;
}

ExperimentFolder experiment_in(const Library& library, const std::string& id) {
  for (const Source& source : experiments_in(library)) {
    if (source.id == id) return ExperimentFolder(source.path);
  }
  throw Refusal(kUnknown, "there is no experiment '{}'", excerpt(id));
}

Json recent_game(const RunFolder& run) {
  try {
    return record_json(read_file(run.recent_game(), kMaxJsonBytes), 1);
  } catch (const Error&) {
    return nullptr;  // none yet, and no reason to withhold the curves
  }
}

}  // namespace

Json catalog_with_runs(const Library& library) {
  Json list = catalog(library);
  for (const Source& source : library.sources()) {
    if (source.is_run()) list["runs"].push_back(run_json(source));
  }
  for (const Source& source : experiments_in(library))
    list["experiments"].push_back({{"id", source.id}, {"name", source.name}});
  return list;
}

Json run_progress(const Library& library, const Request& request) {
  const std::string id = request.parameter("id");
  const RunFolder run = library.run(id);
  const Settings settings = settings_of(run);
  const RunStatus status = status_of(run, settings);
  Json json{{"id", id},
            {"probe_depth", settings.probe.depth},
            {"idle_seconds", seconds_since_written(run.metrics())},
            {"checkpoints", checkpoints_json(run, id)},
            {"recent_game", recent_game(run)},
            {"settings", settings_json(settings, status.plan)},
            {"rated", ratings_stamp(run)},
            {"metrics", metrics_of(run, status)}};
  json.update(status_json(status, json["metrics"]));
  return json;
}

Json run_ratings(const Library& library, const Request& request) {
  const std::string id = request.parameter("id");
  const RunFolder run = library.run(id);
  const auto [ratings, best] = kept_ratings(run, rules_in(settings_of(run)));
  Json json{{"checkpoints", Json::array()},
            {"rungs", Json::array()},
            {"best", best ? Json(checkpoint_id(id, best->name)) : Json()},
            {"level_with_best", Json::array()}};
  for (const std::string& other : best ? best->level_with : std::vector<std::string>())
    json["level_with_best"].push_back(checkpoint_id(id, other));
  for (const Rating& rating : ratings) {
    const bool rung = rating.run.empty();
    Json row = rung ? Json{{"name", rating.name}}
                    : Json{{"id", checkpoint_id(id, rating.name)}, {"seconds", rating.seconds}};
    put_estimate(row, "elo", rating.elo);
    row["games"] = rating.games;
    json[rung ? "rungs" : "checkpoints"].push_back(row);
  }
  return json;
}

Json experiment_progress(const Library& library, const Request& request) {
  const ExperimentFolder folder = experiment_in(library, request.parameter("id"));
  const bool running = folder.is_worked_on();
  Json json = results_json(report_so_far(folder));
  json.erase("folder");
  json["state"] = running ? "training" : json["finished"] == true ? "finished" : "stopped";
  const std::optional<double> left = running ? folder.seconds_left() : std::nullopt;
  json["seconds_left"] = left ? Json(*left) : Json();
  return json;
}

}  // namespace kingmaker::web

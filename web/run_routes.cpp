#include <chrono>

#include "arena/rating/kept.hpp"
#include "arena/rating/results_file.hpp"
#include "arena/reports.hpp"
#include "engine/catalog.hpp"
#include "io/json_limits.hpp"
#include "io/version.hpp"
#include "players/levels.hpp"
#include "train/config.hpp"
#include "train/metrics.hpp"
#include "train/run_status.hpp"
#include "web/posted_game.hpp"
#include "web/record_json.hpp"
#include "web/routes.hpp"

namespace kingmaker::web {
namespace {

namespace fs = std::filesystem;

constexpr size_t kPlottedRows = 300;

Settings settings_of(const RunFolder& run) {
  Settings settings;
  apply_assignments(read_config(run.config()), settings);
  return settings;
}

SharedRules rules_in(const Settings& settings) { return make_rules(settings.game, settings.rules); }

Json game_json(const GameInfo& game) {
  Json json = variant_json(game);
  json["seat_count"] = game.seats();
  return json;
}

Json metrics_of(const RunFolder& run) {
  Json rows = Json::array();
  for (const std::string& line : sample_metrics(run.metrics(), kPlottedRows))
    rows.push_back(Json::parse(line));
  return rows;
}

Json seconds_since_written(const Path& path) {
  std::error_code missing;
  const auto written = fs::last_write_time(path, missing);
  if (missing) return nullptr;
  return std::chrono::duration<double>(fs::file_time_type::clock::now() - written).count();
}

Json source_json(const Source& source) {
  Json entry{{"id", source.id}, {"name", source.name}};
  try {
    if (!source.is_run()) {
      entry.update(game_json(rules_of(load_model(source.path))->info()));
      return entry;
    }
    const RunFolder run(source.path);
    const Settings settings = settings_of(run);
    entry.update(game_json(rules_in(settings)->info()));
    entry.update({{"state", status_of(run, settings).state()},
                  {"idle_seconds", seconds_since_written(run.metrics())}});
  } catch (const Error& error) {
    entry["error"] = error.what();
  }
  return entry;
}

/// Each as it is written in a config.
Json settings_json(Settings settings) {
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
          {"share_done", status.plan.share_done(status.totals)},
          {"seconds_left", left ? Json(*left) : Json()}};
}

/// It changes whenever the run's ratings may have. Null for a run that has none.
Json ratings_stamp(const RunFolder& run) {
  std::error_code missing;
  const auto written = fs::last_write_time(results_path(run.ratings_folder()), missing);
  return missing ? Json() : Json(std::to_string(written.time_since_epoch().count()));
}

Json recent_game(const RunFolder& run) {
  try {
    return record_json(read_file(run.recent_game(), kMaxJsonBytes), 1);
  } catch (const Error&) {
    return nullptr;  // none yet, and no reason to withhold the curves
  }
}

}  // namespace

Json catalog(const Library& library) {
  Json list{{"version", KINGMAKER_VERSION}, {"game", library.first_game()}};
  for (const std::string& game : game_names())
    list["games"].push_back(game_json(make_rules(game)->info()));
  for (const Level& level : levels())
    list["levels"].push_back({{"id", level.id}, {"name", level.name}});
  list["built_in"] = built_in_players();
  list["shipped"] = shipped_labels();
  list["runs"] = list["models"] = Json::array();
  for (const Source& source : library.sources())
    list[source.is_run() ? "runs" : "models"].push_back(source_json(source));
  list["experiments"] = Json::array();
  for (const Source& source : library.experiments())
    list["experiments"].push_back({{"id", source.id}, {"name", source.name}});
  return list;
}

Json run_progress(const Library& library, const Request& request) {
  const std::string id = request.parameter("id");
  const RunFolder run = library.run(id);
  Json checkpoints = Json::array();
  for (const auto& [steps, path] : run.numbered_checkpoints())
    checkpoints.push_back({{"id", checkpoint_id(id, path)}, {"steps", steps}});
  const Settings settings = settings_of(run);
  const RunStatus status = status_of(run, settings);
  Json json{{"id", id},
            {"probe_depth", settings.probe.depth},
            {"idle_seconds", seconds_since_written(run.metrics())},
            {"checkpoints", checkpoints},
            {"recent_game", recent_game(run)},
            {"settings", settings_json(settings)},
            {"rated", ratings_stamp(run)},
            {"metrics", metrics_of(run)}};
  json.update(status_json(status, json["metrics"]));
  return json;
}

Json run_ratings(const Library& library, const Request& request) {
  const std::string id = request.parameter("id");
  const RunFolder run = library.run(id);
  Json json{{"checkpoints", Json::array()}, {"rungs", Json::array()}, {"best", nullptr}};
  double best = -INFINITY;
  for (const Rating& rating : kept_ratings(run, rules_in(settings_of(run)))) {
    const bool rung = rating.run.empty();
    Json row = rung ? Json{{"name", rating.name}}
                    : Json{{"id", checkpoint_id(id, rating.name)}, {"seconds", rating.seconds}};
    put_estimate(row, "elo", rating.elo);
    row["games"] = rating.games;
    json[rung ? "rungs" : "checkpoints"].push_back(row);
    if (rung || rating.elo.mean <= best) continue;
    best = rating.elo.mean;
    json["best"] = row["id"];
  }
  return json;
}

Json experiment_progress(const Library& library, const Request& request) {
  const ExperimentFolder folder = library.experiment(request.parameter("id"));
  const bool running = folder.is_worked_on();
  Json json{{"finished", false}, {"arms", Json::array()}};
  if (fs::exists(folder.results(".json"))) {
    const std::string text = read_file(folder.results(".json"), kMaxJsonBytes);
    require_json_limits(text);
    json = Json::parse(text, nullptr, /*allow_exceptions=*/false);
    if (!json.is_object() || !json["arms"].is_array()) throw Error("its results.json is damaged");
    json.erase("folder");
  }
  json["state"] = running ? "training" : json["finished"] == true ? "finished" : "stopped";
  return json;
}

}  // namespace kingmaker::web

#include <chrono>

#include "engine/catalog.hpp"
#include "io/version.hpp"
#include "players/levels.hpp"
#include "train/config.hpp"
#include "train/metrics.hpp"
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

SharedRules rules_of(const Source& source) {
  if (!source.is_run()) return kingmaker::rules_of(load_model(source.path));
  const Settings settings = settings_of(RunFolder(source.path));
  return make_rules(settings.game, settings.rules);
}

Json game_json(const GameInfo& game) {
  Json json = variant_json(game);
  json["seat_count"] = game.seats();
  return json;
}

Json source_json(const Source& source) {
  Json entry{{"id", source.id}, {"name", source.name}};
  try {
    entry.update(game_json(rules_of(source)->info()));
  } catch (const Error& error) {
    entry["error"] = error.what();
  }
  return entry;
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
  return list;
}

Json run_progress(const Library& library, const Request& request) {
  const std::string id = request.parameter("id");
  const RunFolder run = library.run(id);
  Json checkpoints = Json::array();
  for (const auto& [steps, path] : run.numbered_checkpoints())
    checkpoints.push_back({{"id", checkpoint_id(id, path)}, {"steps", steps}});
  return {{"id", id},
          {"probe_depth", settings_of(run).probe.depth},
          {"idle_seconds", seconds_since_written(run.metrics())},
          {"checkpoints", checkpoints},
          {"recent_game", recent_game(run)},
          {"metrics", metrics_of(run)}};
}

}  // namespace kingmaker::web

#include "web/api/routes.hpp"

#include "engine/catalog.hpp"
#include "io/version.hpp"
#include "players/levels.hpp"
#include "web/api/posted_game.hpp"

namespace kingmaker::web {

Json model_json(const Source& source) {
  Json entry{{"id", source.id}, {"name", source.name}};
  try {
    entry.update(game_json(rules_of(load_model(source.path))->info()));
  } catch (const Error& error) {
    entry.update(error_json(error));
  }
  return entry;
}

Json game_json(const GameInfo& game) {
  Json json = variant_json(game);
  json["seat_count"] = game.seats();
  return json;
}

Json catalog(const Library& library) {
  Json list{{"version", KINGMAKER_VERSION}, {"game", library.first_game()}};
  for (const std::string& name : game_names()) {
    const GameInfo game = make_rules(name)->info();
    list["games"]
        .emplace_back(game_json(game))
        .update(
            {{"title", game.menu.title}, {"aim", game.menu.aim}, {"choices", game.menu.choices}});
  }
  for (const Level& level : levels())
    list["levels"].push_back({{"id", level.id}, {"name", level.name}, {"elo", level.elo}});
  list["first_adaptive_level"] = first_adaptive_level().id;
  list["built_in"] = built_in_players();
  list["shipped"] = shipped_labels();
  for (const char* key : {"runs", "models", "experiments"}) list[key] = Json::array();
  for (const Source& source : library.sources()) {
    if (!source.is_run()) list["models"].push_back(model_json(source));
  }
  list["limits"] = {
      {"json_bytes", kMaxJsonBytes}, {"pdn_bytes", kMaxPdnBytes}, {"seconds", kMaxThinkSeconds}};
  return list;
}

std::map<std::string, Endpoint> endpoints(const Library& library) {
  using enum Endpoint::Weight;
  const auto collections = std::make_shared<Collections>();
  const auto of_library = [&](auto route) { return std::bind_front(route, std::cref(library)); };
  const auto of_files = [&](auto route) { return std::bind_front(route, collections); };
  const auto file = [=](const Request& request) { return Download{collections->file(request)}; };
  return {{"study", {kMaxPdnBytes, kQuick, edit_study}},
          {"collection", {kMaxPdnBytes, kHeavy, of_files(&Collections::open)}},
          {"collection/entry", {kMaxJsonBytes, kQuick, of_files(&Collections::entry)}},
          {"collection/moves", {kMaxJsonBytes, kQuick, of_files(&Collections::survey)}},
          {"collection/save", {kMaxPdnBytes, kHeavy, of_files(&Collections::save)}},
          {"collection/file", {kMaxPdnBytes, kHeavy, file}},
          {"game", {kMaxJsonBytes, kQuick, of_library(game_state)}},
          {"position", {kMaxJsonBytes, kQuick, set_up_position}},
          {"position/read", {kMaxJsonBytes, kQuick, read_position}},
          {"opening", {kMaxJsonBytes, kHeavy, random_opening}},
          {"move", {kMaxJsonBytes, kHeavy, of_library(choose_move)}},
          {"draw", {kMaxJsonBytes, kHeavy, of_library(answer_draw_offer)}},
          {"analyse", {kMaxJsonBytes, kHeavy, of_library(analyse_position)}},
          {"review", {kMaxJsonBytes, kHeavy, of_library(review_game)}},
          {"pdn/list", {kMaxPdnBytes, kHeavy, list_pdn}},
          {"pdn/read", {kMaxPdnBytes, kHeavy, read_pdn}},
          {"pdn/write", {kMaxJsonBytes, kQuick, write_pdn}}};
}

}  // namespace kingmaker::web

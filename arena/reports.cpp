#include "arena/reports.hpp"

#include "arena/rating/ladder.hpp"

namespace kingmaker {
namespace {

Json errors_json(const ErrorCount& count) {
  Json json{{"positions", count.positions}, {"errors", count.errors}};
  put_estimate(json, "error_rate", count.rate());
  return json;
}

}  // namespace

void put_estimate(Json& object, const std::string& key, const Estimate& estimate) {
  object[key] = estimate.mean;
  object[key + "_low"] = estimate.low;
  object[key + "_high"] = estimate.high;
}

Json sprt_json(const Sprt& sprt) {
  return {{"elo0", sprt.elo0}, {"elo1", sprt.elo1}, {"llr", sprt.ratio}, {"verdict", sprt.verdict}};
}

Json match_json(const MatchReport& report, bool interrupted) {
  const auto& [entrants, planned, result, sprt] = report;
  Json json{{"games", result.games},
            {"wins", result.entrants[0].wins},
            {"draws", result.draws},
            {"losses", result.losses()}};
  put_estimate(json, "score", result.score());
  put_estimate(json, "elo", result.elo());
  json["distinct_games"] = result.distinct_games;
  json["capped_games"] = result.capped;
  json["interrupted"] = interrupted;
  if (result.seats() == 2) json["pairs"] = count_pairs(result.sets);
  if (sprt) json["sprt"] = sprt_json(*sprt);
  int forfeits = 0;
  for (size_t index = 0; index < entrants.size(); ++index) {
    const EntrantTally& tally = result.entrants[index];
    Json player{{"name", entrants[index].name},
                {"wins", tally.wins},
                {"forfeits", tally.forfeits},
                {"tablebase", entrants[index].table_pieces},
                {"seconds_per_move", tally.seconds_per_move()},
                {"nodes_per_move", tally.nodes_per_move()}};
    put_estimate(player, "share", proportion(tally.wins, result.games));
    json["players"].push_back(player);
    forfeits += tally.forfeits;
  }
  json["forfeits"] = forfeits;
  return json;
}

Json solving_json(const SolveReport& report, bool interrupted) {
  Json json = errors_json(report.total);
  json.update({{"player", report.total.name},
               {"interrupted", interrupted},
               {"proven", errors_json(report.proven)},
               {"sets", Json::object()},
               {"missed", Json::array()}});
  // Appended, since looking up a key takes as long as there are keys.
  for (const ErrorCount& set : report.sets)
    json["sets"].get_ref<Json::object_t&>().emplace_back(set.name, errors_json(set));
  for (const Miss& miss : report.misses) {
    json["missed"].push_back({{"set", miss.set},
                              {"line", miss.line},
                              {"fen", miss.fen},
                              {"saved_fen", miss.saved_fen},
                              {"answer", miss.answer},
                              {"right", miss.right},
                              {"proven", miss.proven}});
  }
  return json;
}

Json ratings_json(const EvaluationReport& report) {
  const auto file = [&](const char* ending) {
    return report.stem.empty() ? Json() : Json(report.stem + ending);
  };
  Json json{{"ratings", Json::array()},
            {"best", report.best ? Json(report.best->name) : Json()},
            {"level_with_best", report.best ? report.best->level_with : std::vector<std::string>()},
            {"ladder", kLadderVersion},
            {"anchor", report.anchor},
            {"games_played", report.games_played},
            {"csv", file(".csv")},
            {"svg", file(".svg")}};
  for (const Rating& rating : report.ratings) {
    Json row{{"name", rating.name},
             {"games", rating.games},
             {"kind", !rating.run.empty() ? "checkpoint"
                      : rating.given      ? "given"
                                          : "rung"},
             {"share_predicted", true}};
    put_estimate(row, "elo", rating.elo);
    put_estimate(row, "share", report.share_against_anchor(rating.elo));
    if (!rating.run.empty()) row["seconds"] = rating.seconds;
    if (rating.error_rate) put_estimate(row, "error_rate", *rating.error_rate);
    json["ratings"].push_back(row);
  }
  if (!report.errors_stem.empty())
    json.update(
        {{"errors_csv", report.errors_stem + ".csv"}, {"errors_svg", report.errors_stem + ".svg"}});
  return json;
}

}  // namespace kingmaker

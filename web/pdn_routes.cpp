#include <algorithm>
#include <sstream>

#include "engine/catalog.hpp"
#include "io/text.hpp"
#include "records/collection.hpp"
#include "records/pdn/game_type.hpp"
#include "records/pdn/reader.hpp"
#include "records/pdn/writer.hpp"
#include "web/posted_game.hpp"
#include "web/record_json.hpp"
#include "web/routes.hpp"

namespace kingmaker::web {
namespace {

constexpr size_t kMaxListedGames = Collection::kMaxEntries;

/// Those of every game, in the order of play.
std::vector<std::string> seat_names() {
  std::vector<std::string> all;
  for (const std::string& game : game_names()) {
    const SharedRules rules = make_rules(game);
    for (const std::string& seat : rules->info().seat_names) {
      if (std::ranges::count(all, seat) == 0) all.push_back(seat);
    }
  }
  return all;
}

std::string players_of(const GameRecord& record, std::vector<std::string> seats) {
  static const SharedRules usual = make_rules(default_game());
  try {
    if (const std::string_view type = record.tag("GameType"); !type.empty()) {
      seats = rules_of_game_type(type, usual)->info().seat_names;
    } else if (const std::string_view options = record.tag("Rules"); !options.empty()) {
      seats = make_rules(record.tag("Game"), parse_options(options))->info().seat_names;
    }
  } catch (const Error&) {
    // Reading the game will say what is wrong with it.
  }
  return players_text(record, seats);
}

/// Sets a tag of the client's, unless the moves themselves decide it.
void add_tag(GameRecord& record, const std::string& name, const std::string& value) {
  const auto in_name = [](char c) { return is_letter(c) || is_digit(c) || c == '_'; };
  if (name.empty() || !std::ranges::all_of(name, in_name))
    throw UsageError("'{}' cannot name a tag", excerpt(name));
  const std::string key = lowercase(name);
  if (key == "fen" || key == "setup" || key == "gametype" || key == "game" || key == "rules")
    return;
  if (key != "result") return record.set_tag(name, value);
  if (record.ending == "*") record.set_tag(name, record.ending = parse_result(value).value_or("*"));
}

}  // namespace

Json list_pdn(const Request& request) {
  std::istringstream text{std::string(request.body)};
  PdnReader reader(text, request.parameter_or("encoding"));
  const std::vector<std::string> seats = seat_names();
  Json games = Json::array();
  while (const std::optional<GameRecord> record = reader.next()) {
    if (games.size() == kMaxListedGames)
      throw Refusal(kTooLarge, "a file may have {} games", kMaxListedGames);
    games.push_back({{"number", record->number},
                     {"players", players_of(*record, seats)},
                     {"event", excerpt(record->tag("Event"))},
                     {"date", excerpt(record->tag("Date"))},
                     {"result", in_own_tokens(record->result(), *record)}});
  }
  if (games.empty() && !reader.closing_warnings().empty()) {
    const Fault& warning = reader.closing_warnings()[0];
    throw Error("line {}: {}", warning.line, warning.cause);
  }
  if (games.empty()) throw Error("the text holds no games");
  return {{"games", std::move(games)}};
}

Json read_pdn(const Request& request) {
  return record_json(request.body,
                     integer_between("number", request.parameter("number"), 1, kMaxListedGames),
                     request.parameter_or("encoding"), request.parameter_or("game"));
}

Json write_pdn(const Request& request) {
  const Json body = request.json();
  const Fields fields(body, "the request", PostedGame::keys({"tags"}));
  const PostedGame game(fields);
  GameRecord record =
      game.table().record(std::vector<std::string>(game.rules()->info().seats(), "?"));
  for (const auto& [name, value] : fields.pairs("tags")) add_tag(record, name, value);
  return {{"pdn", to_pdn(record)}};
}

}  // namespace kingmaker::web
